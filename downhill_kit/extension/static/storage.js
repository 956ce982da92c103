// Reading the notebooks that JupyterLite keeps in the browser. docs/browser.md gives the format.

import { progressOf } from "./progress.js";

const STORE = "files";
const EDITION = / \(edition \w{8}\)(?=\.ipynb$)/;

function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

export function bytesOf(base64) {
  return Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
}

function notebookIn({ format, content }) {
  if (format !== "base64") return content;
  try {
    return JSON.parse(new TextDecoder().decode(bytesOf(content)));
  } catch {
    return null; // Release 0.4.0 took any upload, even a damaged one.
  }
}

// A Map from each saved notebook's file name to { notebook, path, savedAt }.
// `liteFolder` is the URL of the site's lite/ folder. Nothing is written, not even an empty database.
export async function savedNotebooks(liteFolder) {
  const saved = new Map();
  const name = `JupyterLite Storage - ${liteFolder.pathname}`;
  const databases = await indexedDB.databases();
  if (!databases.some((database) => database.name === name)) return saved;

  const database = await resultOf(indexedDB.open(name));
  const records = database.objectStoreNames.contains(STORE)
    ? await resultOf(database.transaction(STORE).objectStore(STORE).getAll())
    : [];
  database.close();
  for (const record of records.filter(({ path }) => path.endsWith(".ipynb"))) {
    const notebook = notebookIn(record);
    if (!notebook?.cells) continue;
    saved.set(record.path, { notebook, path: record.path, savedAt: record.last_modified });
  }

  // Later work in a lesson's new edition counts as work in that lesson.
  for (const work of [...saved.values()]) {
    const lesson = work.path.replace(EDITION, "");
    const isLater = !saved.has(lesson) ||
      work.savedAt > saved.get(lesson).savedAt;
    if (isLater && progressOf(work.notebook) !== "new") saved.set(lesson, work);
  }
  return saved;
}

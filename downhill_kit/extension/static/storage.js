// Reading the notebooks that JupyterLite keeps in the browser. docs/browser.md gives the format.

const STORE = "files";

function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

function notebookIn({ format, content }) {
  if (format !== "base64") return content;
  const bytes = Uint8Array.from(atob(content), (character) => character.charCodeAt(0));
  try {
    return JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    return null; // The list of files takes any upload, even a damaged one.
  }
}

// A Map from each saved notebook's file name to { notebook, savedAt }.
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
    if (notebook?.cells) saved.set(record.path, { notebook, savedAt: record.last_modified });
  }
  return saved;
}

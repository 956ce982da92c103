// Taking in a notebook from the learner's device, with nothing lost.

import { baseUrl, inBrowser } from "./host.js";
import { savedNotebooks } from "./storage.js";

const CELL_TYPES = ["code", "markdown", "raw"];
const MOST_MEGABYTES = 50;

const isObject = (value) => value?.constructor === Object;
const isText = (value) => [value].flat().every((line) => typeof line === "string");

function isOutput(output) {
  if (output?.output_type === "stream") return isText(output.text);
  if (output?.output_type === "error") return Array.isArray(output.traceback);
  return isObject(output?.data) &&
    ["display_data", "execute_result"].includes(output.output_type);
}

function isCell(cell) {
  if (!CELL_TYPES.includes(cell?.cell_type) || !isText(cell.source)) return false;
  if (!isObject(cell.metadata)) return false;
  return cell.cell_type !== "code" ||
    (Array.isArray(cell.outputs) && cell.outputs.every(isOutput));
}

// The notebook in a File. If there is none, the error's message is for the learner.
export async function readNotebook(file) {
  const refusal = (reason) => new Error(`${file.name} ${reason}. Nothing was changed.`);
  if (file.size > MOST_MEGABYTES * 1e6) throw refusal(`is larger than ${MOST_MEGABYTES} MB`);
  const notebook = await file.text().then(JSON.parse).catch(() => null);
  const isWhole = notebook?.nbformat === 4 && isObject(notebook.metadata) &&
    Array.isArray(notebook.cells) && notebook.cells.every(isCell);
  if (!isWhole) throw refusal("is damaged, or is not a notebook");
  // A file cannot vouch for itself. Jupyter would run the scripts in a trusted cell's outputs.
  for (const cell of notebook.cells) delete cell.metadata.trusted;
  return notebook;
}

async function exists(contents, path) {
  try {
    await contents.get(path, { content: false });
    return true;
  } catch (error) {
    if (error.response?.status === 404) return false;
    throw error;
  }
}

// In the browser, a lesson that was never saved is only the site's own file.
async function holdsWork(contents, path) {
  if (!inBrowser) return exists(contents, path);
  const saved = await savedNotebooks(baseUrl);
  return saved.has(path);
}

// Copy the notebook at `path`, if there is one, to a name that is free. Gives the copy's path.
export async function keepCopy(contents, path) {
  if (!await holdsWork(contents, path)) return undefined;
  const numbered = (count) => path.replace(/\.ipynb$/, ` (before upload ${count}).ipynb`);
  let count = 1;
  while (await exists(contents, numbered(count))) count++;
  const { type, format, content } = await contents.get(path, { content: true });
  await contents.save(numbered(count), { type, format, content });
  return numbered(count);
}

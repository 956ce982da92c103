// A kernel's worker imports this first, and it begins to load Python at once. JupyterLite later
// takes it for pyodide.mjs, and gets a Pyodide that has the course's libraries imported.

import { loadPyodide as loadPlainPyodide } from "./pyodide.mjs";

const NEWLINE = 10;
const INPUT_OUTPUT_ERROR = 29; // Python raises it as an OSError.

const plainFetch = fetch;
const page = new BroadcastChannel(self.name); // page.js listens.

// Asking the host whether a file has changed keeps a corrected course from running on old code.
async function fetchFresh(name) {
  const answer = await fetch(new URL(name, import.meta.url), { cache: "no-cache" });
  if (!answer.ok) throw new Error(`${answer.url} could not be loaded (${answer.status}).`);
  return answer;
}

// Counts what `fetch` brings from now on, until all `total` bytes have come. Pyodide neither
// reports its own progress nor fails when a download is cut, so this promise is rejected then.
function watchDownloads(total) {
  let received = 0;
  const counter = () =>
    new WritableStream({
      write(bytes) {
        received += bytes.length;
        const share = received / total;
        page.postMessage(share < 1 ? { stage: "downloading", share } : { stage: "starting" });
      },
    });
  return new Promise((_, reject) => {
    self.fetch = async (...request) => {
      const answer = await plainFetch(...request).catch(reject);
      if (!answer?.ok) reject(new Error(`${request[0]} could not be loaded.`));
      answer?.clone().body.pipeTo(counter()).catch(reject);
      return answer;
    };
  });
}

// bundle.py describes the format.
async function fetchLibraries() {
  const { body } = await fetchFresh("libraries.bin");
  const unzipped = new Response(body.pipeThrough(new DecompressionStream("gzip")));
  return new Uint8Array(await unzipped.arrayBuffer());
}

// Python cannot wait for a promise in the middle of reading a file, so this request blocks.
function fetchNow(address, FS) {
  const request = new XMLHttpRequest();
  request.open("GET", new URL(address, import.meta.url), false);
  request.responseType = "arraybuffer";
  try {
    request.send();
  } catch {
    throw new FS.ErrnoError(INPUT_OUTPUT_ERROR);
  }
  if (request.status !== 200) throw new FS.ErrnoError(INPUT_OUTPUT_ERROR);
  return new Uint8Array(request.response);
}

function fetchWhenRead(FS, path, { size, address }) {
  const file = FS.create(path);
  let contents = null;
  file.usedBytes = size;
  Object.defineProperty(file, "contents", {
    get: () => (contents ??= fetchNow(address, FS)),
    set: (written) => (contents = written),
  });
}

function unpack(bytes, FS, folder) {
  let start = bytes.indexOf(NEWLINE) + 1;
  const index = JSON.parse(new TextDecoder().decode(bytes.subarray(0, start)));
  const made = new Set();
  for (const file of index) {
    const path = `${folder}/${file.name}`;
    const parent = path.slice(0, path.lastIndexOf("/"));
    if (!made.has(parent)) FS.mkdirTree(parent);
    made.add(parent);
    if (file.address) {
      fetchWhenRead(FS, path, file);
    } else {
      FS.writeFile(path, bytes.subarray(start, start + file.size), { canOwn: true });
      start += file.size;
    }
  }
}

async function start() {
  const { rehearsal, bytes } = await (await fetchFresh("start.json")).json();
  const failure = watchDownloads(bytes);
  const parts = Promise.all([
    fetchLibraries(),
    loadPlainPyodide({
      indexURL: new URL(".", import.meta.url).pathname,
      convertNullToNone: true, // A widget's null must be None, as in any other kernel.
    }),
  ]);
  const [libraries, pyodide] = await Promise.race([parts, failure]);
  self.fetch = plainFetch;

  unpack(libraries, pyodide.FS, pyodide.pyimport("sysconfig").get_path("purelib"));
  pyodide.pyimport("importlib").invalidate_caches();
  pyodide.pyimport("downhill_kit.publishing.lite.warm_up").start(rehearsal);
  return pyodide;
}

const python = start();
python
  .then(() => page.postMessage({ stage: "ready" }))
  .catch((error) => {
    console.error(error);
    page.postMessage({ stage: "failed" });
  })
  .finally(() => page.close()); // After a failure, the other downloads may still be going on.

export function loadPyodide() {
  return python;
}

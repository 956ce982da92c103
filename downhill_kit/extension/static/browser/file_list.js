// The list of files has an Upload of its own. This makes it as careful as the course bar's.

import { PathExt } from "../jupyter.js";
import { showNotice } from "../notices.js";
import { bytesOf } from "../storage.js";
import { keepCopy, readNotebook } from "../uploads.js";

const LAST_CHUNK = -1;

export function guardUploads(contents) {
  const save = contents.save.bind(contents);
  const received = new Map(); // path → the chunks so far. A large file comes in several.

  contents.save = async (path, options) => {
    // Only an upload has the key, whose value is undefined for a small file.
    const isUpload = path.endsWith(".ipynb") && "chunk" in options;
    if (!isUpload) return save(path, options);

    const { chunk = LAST_CHUNK } = options;
    const chunks = [...received.get(path) ?? [], bytesOf(options.content)];
    if (chunk !== LAST_CHUNK) {
      received.set(path, chunks);
      return { ...options, path };
    }
    received.delete(path);

    const notebook = await readNotebook(new File(chunks, PathExt.basename(path)));
    const copy = await keepCopy(contents, path);
    if (copy) showNotice(`What was there is kept as ${PathExt.basename(copy)}.`);
    return save(path, { type: "notebook", format: "json", content: notebook });
  };
}

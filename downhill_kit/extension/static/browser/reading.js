// Reading files as a Jupyter server does, where JupyterLite differs.

import { baseUrl } from "../host.js";
import { URLExt } from "../jupyter.js";

const JSON_TYPE = /^application\/(.*\+)?json$/; // Here a list is data, and not lines.

// A file holds an output as a list of lines. Unjoined, they would be shown and saved with commas.
function joinLines(output) {
  if (Array.isArray(output.text)) output.text = output.text.join("");
  for (const [type, value] of Object.entries(output.data ?? {})) {
    if (Array.isArray(value) && !JSON_TYPE.test(type)) output.data[type] = value.join("");
  }
}

// JupyterLite decodes a published table as UTF-8, which loses the letters of any other encoding.
async function withItsOwnBytes(file) {
  const answer = await fetch(new URL(`files/${URLExt.encodeParts(file.path)}`, baseUrl));
  const bytes = new Uint8Array(await answer.arrayBuffer());
  const isThePublishedFile = new TextDecoder().decode(bytes) === file.content;
  if (!isThePublishedFile) return file;
  const characters = Array.from(bytes, (byte) => String.fromCharCode(byte));
  return { ...file, format: "base64", content: btoa(characters.join("")) };
}

export function readAsAServerDoes(contents) {
  const get = contents.get.bind(contents);
  contents.get = async (path, options) => {
    const file = await get(path, options);
    for (const cell of file.content?.cells ?? []) {
      cell.outputs?.forEach(joinLines);
    }
    const lostLetters = file.format === "text" &&
      file.content?.includes("\ufffd");
    return lostLetters && !options?.format ? withItsOwnBytes(file) : file;
  };
}

// How JupyterLab, Notebook 7 and the in-browser course differ.

import { PageConfig, URLExt } from "./jupyter.js";

// { title, notebooks } in the in-browser course, whose build writes it. Otherwise null.
export const published = JSON.parse(PageConfig.getOption("downhillCourse") || "null");
export const inBrowser = published !== null;
export const oneDocumentPerPage = Boolean(PageConfig.getOption("notebookPage"));
export const baseUrl = new URL(PageConfig.getBaseUrl(), location);

export function addressOf(path) {
  if (inBrowser) return `${baseUrl}notebooks/index.html?path=${encodeURIComponent(path)}`;
  const folder = oneDocumentPerPage ? `${baseUrl}notebooks` : PageConfig.getTreeUrl();
  return URLExt.join(folder, URLExt.encodeParts(path));
}

// The reverse of addressOf, or null for the address of anything else.
export function pathAt(address) {
  const start = addressOf("x").slice(0, -1);
  const [withoutFragment] = address.split("#");
  return address.startsWith(start) ? decodeURIComponent(withoutFragment.slice(start.length)) : null;
}

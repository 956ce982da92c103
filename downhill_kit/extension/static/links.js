// Going from one notebook to another.

import { element } from "./dom.js";
import { addressOf, inBrowser, oneDocumentPerPage, pathAt } from "./host.js";

// One that asks for a new tab or window is left to the browser.
function isPlainClick(event) {
  return !(event.ctrlKey || event.metaKey || event.shiftKey);
}

// Save this lesson, end its Python, and put the notebook at `path` in its place.
export async function moveOn(app, panel, save, path, fragment = "") {
  if (path === panel.context.path) return panel.content.setFragment(fragment);
  await save();
  const session = panel.sessionContext;
  const isAtRest = session.session?.kernel?.status === "idle";
  if (oneDocumentPerPage) {
    if (isAtRest && !inBrowser) await session.shutdown(); // In the browser it ends with the page.
    location.assign(addressOf(path) + fragment);
  } else {
    await app.commands.execute("docmanager:open", { path });
    if (isAtRest) await session.shutdown();
    panel.dispose();
  }
}

// A real link, which a middle click opens in a new tab. A plain click calls `go(path)`.
export function linkTo(path, go, attributes, ...children) {
  const link = element("a", { href: addressOf(path), ...attributes }, ...children);
  link.addEventListener("click", (event) => {
    if (!isPlainClick(event)) return;
    event.preventDefault();
    go(path);
  });
  return link;
}

// Jupyter points a link in the text at the notebook's raw file.
export function pointLinksAtNotebooks(resolver, applies) {
  const getDownloadUrl = resolver.getDownloadUrl.bind(resolver);
  resolver.getDownloadUrl = (url) =>
    url.endsWith(".ipynb") && applies()
      ? Promise.resolve(addressOf(decodeURIComponent(url)))
      : getDownloadUrl(url);
}

// Where a page shows one document, Jupyter would open another browser tab for each link.
export function followLinksInThisTab(notebook, go) {
  notebook.viewportNode.addEventListener("click", (event) => {
    const link = event.target.closest("a[href]");
    const path = link && pathAt(link.href);
    if (!path) return;
    event.stopPropagation();
    if (!isPlainClick(event)) return;
    event.preventDefault();
    go(path, link.hash);
  }, { capture: true });
}

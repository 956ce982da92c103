// A saved notebook hides the site's file of the same name. When the teacher has corrected that
// file, this offers the new edition beside the learner's copy, which is never changed.

import { button } from "../dom.js";
import { addressOf, baseUrl, published } from "../host.js";
import { showNotice } from "../notices.js";
import { editionOf } from "../progress.js";
import { savedNotebooks } from "../storage.js";

function withEdition(notebook) {
  return { ...notebook.metadata.downhill, edition: editionOf(notebook) };
}

// Only the site's own file is known to be unedited. An upload may have begun from any edition.
async function noteEdition(model, path) {
  const notebook = model.toJSON();
  if (!notebook.metadata.downhill || notebook.metadata.downhill.edition) return;
  const saved = await savedNotebooks(baseUrl);
  if (!saved.has(path)) model.setMetadata("downhill", withEdition(notebook));
}

async function fetchPublished(path) {
  const address = new URL(`files/${encodeURIComponent(path)}`, baseUrl);
  const answer = await fetch(address, { cache: "no-cache" });
  return answer.ok ? answer.json() : null;
}

export async function offerCorrection(contents, { model, path }, autosave) {
  const begunFrom = model.getMetadata("downhill")?.edition;
  noteEdition(model, path);
  // Once the learner's copy is renamed or deleted, an open tab loads the published lesson.
  autosave.reverted.connect(() => noteEdition(model, path));
  if (!begunFrom || !(path in published.notebooks)) return;

  const latest = await fetchPublished(path);
  if (!latest || editionOf(latest) === begunFrom) return;

  const beside = path.replace(/\.ipynb$/, ` (edition ${editionOf(latest)}).ipynb`);
  async function openNewEdition() {
    const { content: files } = await contents.get("", { content: true });
    if (!files.some((file) => file.path === beside)) {
      latest.metadata.downhill = withEdition(latest);
      await contents.save(beside, { type: "notebook", format: "json", content: latest });
    }
    await autosave.flush();
    location.assign(addressOf(beside));
  }
  showNotice(
    "This lesson has changed since you began it. Your copy stays as it is.",
    [button("Open the new edition", openNewEdition, { class: "strong" })],
    "Not now",
  );
}

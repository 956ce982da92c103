// Saving the document in the browser's storage, without being asked.

import { Signal } from "../jupyter.js";

const DELAY = 500; // milliseconds from a change to its save

// What the learner has written, which leaves out a notebook's outputs.
function writingIn(model) {
  if (!model.cells) return model.toString();
  return JSON.stringify([...model.cells].map((cell) => [cell.type, cell.sharedModel.getSource()]));
}

// Nothing is saved until the learner writes, or `saveNow` is called. A saved copy would hide the
// teacher's later corrections.
export function keepSaved(context, contents) {
  const { model } = context;
  const reverted = new Signal(context);
  let timer = null;
  let touched = false;
  let unsaved = false;
  let saving = Promise.resolve();
  let savedWriting = writingIn(model);

  const hasNewWriting = () => writingIn(model) !== savedWriting;

  // Whether another tab has saved since this one did, and nothing has been written here.
  async function isLeftBehind() {
    if (hasNewWriting()) return false;
    const stored = await contents.get(context.path, { content: false });
    return stored.last_modified !== context.contentsModel.last_modified &&
      !hasNewWriting();
  }

  function changed() {
    touched ||= hasNewWriting();
    if (!touched) return;
    unsaved = true;
    timer ??= setTimeout(() => flush().catch(console.warn), DELAY);
  }

  async function saveChanges() {
    if (!unsaved) return;
    unsaved = false;
    // JupyterLab would offer to overwrite the newer work, for the sake of an output.
    if (await isLeftBehind()) return;
    const writing = writingIn(model);
    try {
      await context.save();
    } catch (error) {
      unsaved = true; // JupyterLab has told the learner, and the next change tries again.
      throw error;
    }
    savedWriting = writing;
  }

  // One thing at a time: JupyterLab would take a second save for a clash with the first.
  function inTurn(action) {
    const result = saving.then(action);
    saving = result.catch(() => {});
    return result;
  }

  function flush() {
    clearTimeout(timer);
    timer = null;
    return inTurn(saveChanges);
  }

  function saveNow() {
    touched = true;
    unsaved = true;
    flush().catch(console.warn);
  }

  async function revert() {
    await context.revert();
    savedWriting = writingIn(model);
    touched = false;
    unsaved = false;
    reverted.emit();
  }

  // The same lesson is often open in two tabs. The one that is returned to takes up the newer work.
  function catchUp() {
    inTurn(async () => {
      if (await isLeftBehind()) await revert();
    });
  }

  // Otherwise a browser that is short of room may clear the storage. Firefox asks the learner.
  addEventListener("keydown", () => navigator.storage?.persist(), { once: true });
  // Outputs alone are no reason to warn someone who leaves the page.
  addEventListener("beforeunload", () => (model.dirty = hasNewWriting()), { capture: true });

  model.contentChanged.connect(changed);
  addEventListener("blur", flush);
  addEventListener("focus", catchUp);
  document.addEventListener("visibilitychange", () => (document.hidden ? flush() : catchUp()));
  return { flush, saveNow, reverted, revert: () => inTurn(revert) };
}

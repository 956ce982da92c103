// Keeping the reader's place while outputs change size, and landing on the cell that a link names.

import { isExercise } from "./progress.js";

const MARGIN = 16; // pixels

const nextFrame = () => new Promise(requestAnimationFrame);

// Browsers have this as "scroll anchoring", but not all of them, and Jupyter turns it off.
export function keepPlace(notebook) {
  const scroller = notebook.outerNode;
  const depthOf = (node) =>
    node.getBoundingClientRect().top -
    notebook.viewportNode.getBoundingClientRect().top;
  let anchor = null;

  // The cell that is being worked in, or else the first whose top shows.
  function chooseAnchor() {
    const view = scroller.getBoundingClientRect();
    const shown = notebook.widgets.map(({ node }) => node).filter((node) => {
      const { top, bottom } = node.getBoundingClientRect();
      return bottom > view.top && top < view.bottom;
    });
    const node = shown.find((node) => node.contains(document.activeElement)) ??
      shown.find((node) => node.getBoundingClientRect().top >= view.top) ??
      shown[0];
    anchor = node && { node, depth: depthOf(node) };
  }

  function followAnchor() {
    const atTheTop = scroller.scrollTop === 0;
    if (anchor?.node.offsetParent && !atTheTop) {
      const shift = depthOf(anchor.node) - anchor.depth;
      if (Math.abs(shift) >= 1) scroller.scrollTop += shift;
    }
    chooseAnchor();
  }

  scroller.addEventListener("scroll", followAnchor, { passive: true });
  scroller.addEventListener("focusin", chooseAnchor);
  const observer = new ResizeObserver(followAnchor);
  observer.observe(notebook.viewportNode);
  notebook.disposed.connect(() => observer.disconnect());
  return chooseAnchor;
}

// An exercise is a task and the code below it. A link may name either of them.
function taskAndCode(cells, place) {
  const isCode = (cell) => cell?.model.type === "code";
  if (isCode(cells[place])) {
    const before = cells[place - 1];
    return [before && !isCode(before) ? before : cells[place], cells[place]];
  }
  const after = cells[place + 1];
  const isWork = isCode(after) &&
    (isExercise(after.model.toJSON()) || !after.model.sharedModel.getSource());
  return [cells[place], isWork ? after : cells[place]];
}

// `fragment` is as in a URL: "#cell-id=ID", or a heading. `noteThePlace` is what keepPlace gave.
export async function land(notebook, fragment, noteThePlace) {
  const id = new URLSearchParams(fragment.slice(1)).get("cell-id");
  const place = notebook.widgets.findIndex((cell) => cell.model.id === id);
  if (place < 0) return notebook.setFragment(fragment);

  const [task, code] = taskAndCode(notebook.widgets, place);
  const scroller = notebook.outerNode;
  notebook.activeCellIndex = notebook.widgets.indexOf(code);
  await code.ready;
  // Cells take their true sizes only once they are in view, so this is done twice.
  for (let pass = 0; pass < 2; pass++) {
    const view = scroller.getBoundingClientRect();
    const editor = code.inputArea.node.getBoundingClientRect();
    const toTask = task.node.getBoundingClientRect().top - view.top - MARGIN;
    // If both do not fit, the end of the task shares the screen with the start of the code.
    const toCode = Math.min(editor.bottom - view.bottom, editor.top - view.top - view.height / 2);
    scroller.scrollTop += Math.max(toTask, toCode);
    noteThePlace();
    await nextFrame().then(nextFrame);
  }
}

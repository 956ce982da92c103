// Each cell's Run button, and the mark that says whether the cell has run.

import { button, element } from "./dom.js";

const NOTES = {
  "not-run": "Not run yet",
  waiting: "Waiting…",
  running: "Running…",
  ran: "",
  unfinished: "It did not finish last time, so it runs only if you press Run.",
};
// What shows in place of a widget that is not live. live/showing.py makes these outputs.
const STILL_PICTURE =
  ".jp-OutputArea-child:has(+ * > * > .still-words) img, .still-words, .widget-fallback, .stand-in";
const WIDGET_TIME = 1000; // milliseconds from the end of a cell until its lab has been drawn

export function addRunButtons(app, panel, runner) {
  const notebook = panel.content;
  const notes = new WeakMap();

  function run(cell) {
    notebook.deselectAll();
    notebook.activeCellIndex = notebook.widgets.indexOf(cell);
    app.commands.execute("notebook:run-cell");
  }

  async function addButton(cell) {
    const note = element("span");
    notes.set(cell, note);
    cell.model.contentChanged.connect(() => showState(cell), cell);
    cell.node.addEventListener("click", ({ target }) => {
      if (
        target.closest(STILL_PICTURE) && cell.node.dataset.run !== "waiting"
      ) run(cell);
    });
    await cell.ready;
    // Without the attribute, Enter on the button would be one of the notebook's shortcuts.
    const attributes = { class: "downhill-run", "data-lm-suppress-shortcuts": "true" };
    cell.inputArea.node.append(element("div", attributes, button("Run", () => run(cell)), note));
  }

  // A cell loses its output as it begins to run. Its room is kept, so that the page stays still.
  function keepRoom(cell, state) {
    const { node } = cell.outputArea;
    if (state === "running") {
      node.style.minHeight = `${node.offsetHeight}px`;
    } else if (node.style.minHeight) {
      const hasWidget = node.querySelector(STILL_PICTURE);
      setTimeout(() => (node.style.minHeight = ""), hasWidget ? WIDGET_TIME : 0);
    }
  }

  function showState(cell) {
    if (cell.isDisposed || cell.model.type !== "code") return;
    const state = runner.stateOf(cell.model);
    if (cell.node.dataset.run === state) return;
    cell.node.dataset.run = state;
    notes.get(cell).textContent = NOTES[state];
    keepRoom(cell, state);
  }

  function update() {
    for (const cell of notebook.widgets) {
      if (!notes.has(cell)) addButton(cell);
      showState(cell);
    }
  }

  runner.changed.connect(update);
  // The notebook makes a new cell's widget when it hears of this signal.
  notebook.model.cells.changed.connect(() => queueMicrotask(update), panel);
  update();
}

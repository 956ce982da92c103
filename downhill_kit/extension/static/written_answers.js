// A double click shows a text cell's source, but leaves the keys to Jupyter's shortcuts.
// In homework, a student who then types an answer would lose it.

export function editAnswersOnDoubleClick(notebook) {
  notebook.node.addEventListener("dblclick", (event) => {
    const cell = notebook.activeCell;
    const isAnswer = cell?.model.getMetadata("nbgrader")?.solution;
    if (isAnswer && event.composedPath().includes(cell.node)) notebook.mode = "edit";
  });
}

// The cells that began to run and never ended. The note must outlive a tab that the learner had to
// close, and is no part of their work, so it is kept in localStorage and not in the notebook.

import { baseUrl } from "./host.js";

const OTHER_THAN_IMPORT = /^(?!import |from |\s*$)/m;

export class UnfinishedCells {
  #context;

  constructor(context) {
    this.#context = context;
  }

  #key(cell) {
    return `downhill unfinished ${baseUrl.pathname}${this.#context.path} ${cell.id}`;
  }

  has(cell) {
    return localStorage.getItem(this.#key(cell)) !== null;
  }

  add(cell) {
    // Imports may be slow, but they end, and every cell below needs them.
    if (OTHER_THAN_IMPORT.test(cell.sharedModel.getSource())) {
      localStorage.setItem(this.#key(cell), "");
    }
  }

  delete(cell) {
    localStorage.removeItem(this.#key(cell));
  }
}

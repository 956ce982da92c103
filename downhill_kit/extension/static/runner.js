// Running a lesson's cells, each after those above it that its kernel has not run.
//
// The kernel gets one cell at a time, since it drops the cells that wait behind one that fails.

import { inBrowser } from "./host.js";
import { runCell, Signal } from "./jupyter.js";
import { UnfinishedCells } from "./unfinished.js";

const SLOW = 2000; // milliseconds after which a cell that nobody asked for counts as unfinished
const KERNEL_GONE = ["restarting", "autorestarting", "dead"];
const WIDGET_VIEW = "application/vnd.jupyter.widget-view+json";
const STILL_PICTURE = /still-words|widget-fallback/;

const sourceOf = (cell) => cell.sharedModel.getSource();

function showsOnlyAStillPicture(cell) {
  const outputs = JSON.stringify(cell.outputs.toJSON());
  return STILL_PICTURE.test(outputs) && !outputs.includes(WIDGET_VIEW);
}

export class Runner {
  changed = new Signal(this);
  cellEnded = new Signal(this);
  running = null; // the model of the cell that the kernel has now

  #panel;
  #unfinished;
  #ran = new WeakMap(); // a cell's model → the code that it had when this kernel ran it
  #waiting = new Set(); // the models of the cells that were asked for
  #queue = Promise.resolve();
  #tasks = 0;
  #cancellation = new AbortController();
  #started = false;

  constructor(panel) {
    this.#panel = panel;
    this.#unfinished = new UnfinishedCells(panel.context);
    panel.sessionContext.statusChanged.connect((_, status) => {
      if (!KERNEL_GONE.includes(status)) return;
      if (this.running) this.#unfinished.add(this.running);
      this.forget();
    });
    panel.sessionContext.kernelChanged.connect((_, { oldValue, newValue }) => {
      if (oldValue && oldValue !== newValue) this.forget();
    });
    // In the browser, a kernel is never older than its page.
    if (!inBrowser) this.#queue = this.#recall().catch(console.warn);
  }

  get isBusy() {
    return this.#tasks > 0;
  }

  get canStart() {
    return !this.#started &&
      this.#codeCells().some((cell) => this.#isDue(cell));
  }

  // "running", "waiting", "unfinished", "ran" or "not-run".
  stateOf(cell) {
    if (cell === this.running) return "running";
    if (this.#waiting.has(cell)) return "waiting";
    if (this.#unfinished.has(cell)) return "unfinished";
    return this.#ran.get(cell) === sourceOf(cell) ? "ran" : "not-run";
  }

  // The person has asked for a cell. This takes and gives what Jupyter's own `runCell` does.
  runAsked(options) {
    const { cell } = options;
    this.#waiting.add(cell.model);
    return this.#enqueue(async (signal) => {
      const cells = this.#codeCells();
      for (const above of cells.slice(0, Math.max(0, cells.indexOf(cell)))) {
        if (!signal.aborted && this.#isDue(above)) await this.#runUnasked(above);
      }
      if (signal.aborted || cell.isDisposed) return false;
      this.#waiting.delete(cell.model);
      this.#unfinished.add(cell.model);
      return this.#run(options);
    });
  }

  // Run the whole lesson. A cell that is asked for meanwhile goes first.
  async start() {
    if (this.#started) return;
    this.#started = true;
    const { signal } = this.#cancellation;
    const cells = this.#codeCells().map((cell) => [cell, sourceOf(cell.model)]);
    this.#tasks++;
    for (const [cell, source] of cells) {
      if (signal.aborted) break;
      await this.#enqueue(async () => {
        // Code that has changed in the meantime is still being typed.
        if (this.#isDue(cell) && sourceOf(cell.model) === source) await this.#runUnasked(cell);
      });
    }
    this.#tasks--;
    this.changed.emit();
  }

  // Drop what is waiting. The cell that is running goes on.
  cancel() {
    if (this.isBusy) this.#started = false;
    this.#cancellation.abort();
    this.#cancellation = new AbortController();
    this.#waiting.clear();
    this.changed.emit();
  }

  // From now on, no cell counts as having run.
  forget() {
    this.#ran = new WeakMap();
    this.#started = false;
    this.cancel();
  }

  #codeCells() {
    return this.#panel.content.widgets.filter((cell) => cell.model.type === "code");
  }

  #isDue({ isDisposed, model }) {
    if (isDisposed || !sourceOf(model).trim()) return false;
    return this.#ran.get(model) !== sourceOf(model) &&
      !this.#unfinished.has(model);
  }

  // After a reload, the kernel's history says what it has run.
  async #recall() {
    const session = this.#panel.sessionContext;
    await session.ready;
    const request = { hist_access_type: "range", session: 0, start: 1, raw: true, output: false };
    const reply = await session.session?.kernel?.requestHistory(request);
    const history = new Set(reply?.content.history?.map(([, , code]) => code.trim()));
    for (const { model } of this.#codeCells()) {
      const wasRun = history.has(sourceOf(model).trim()) &&
        !showsOnlyAStillPicture(model);
      if (wasRun) this.#ran.set(model, sourceOf(model));
    }
    this.changed.emit();
  }

  // Any harmless request will do. Until it is answered, a cell keeps its saved output.
  async #kernelAnswers(signal) {
    const session = this.#panel.sessionContext;
    await session.ready;
    if (session.hasNoKernel) await session.startKernel();
    const kernel = session.session?.kernel;
    if (!kernel || signal.aborted) return false;
    return new Promise((resolve) => {
      kernel.requestIsComplete({ code: "" }).then(() => resolve(true), () => resolve(false));
      signal.addEventListener("abort", () => resolve(false));
    });
  }

  #enqueue(task) {
    const { signal } = this.#cancellation;
    const result = this.#queue.then(async () => {
      if (await this.#kernelAnswers(signal)) return task(signal);
      if (!signal.aborted) this.cancel();
      return false;
    });
    // Its failure is for the caller to report.
    this.#queue = result.catch(() => {}).then(() => {
      this.#tasks--;
      this.changed.emit();
    });
    this.#tasks++;
    this.changed.emit();
    return result;
  }

  // Unlike Jupyter's commands, this leaves the cursor and the page where they are.
  async #runUnasked(cell) {
    const { content, sessionContext } = this.#panel;
    const { model } = cell;
    const timer = setTimeout(() => this.#unfinished.add(model), SLOW);
    try {
      await this.#run({
        cell,
        notebook: content.model,
        notebookConfig: content.notebookConfig,
        sessionContext,
        onCellExecutionScheduled() {},
        onCellExecuted() {},
      });
    } catch {
      // The cell shows its own error, and the cells below it still run.
    } finally {
      clearTimeout(timer);
    }
  }

  async #run(options) {
    const { model } = options.cell;
    this.#ran.set(model, sourceOf(model));
    this.running = model;
    this.changed.emit();
    try {
      const ended = await runCell(options); // It is false if the kernel went away.
      if (ended) this.#unfinished.delete(model);
      return ended;
    } catch (error) {
      if (error.errorName === "KeyboardInterrupt") {
        this.#unfinished.add(model);
        this.cancel();
      } else {
        this.#unfinished.delete(model);
      }
      throw error;
    } finally {
      this.running = null;
      this.cellEnded.emit();
      this.changed.emit();
    }
  }
}

// What Python is doing, in the course bar, with the button that the learner needs next.

import { button, element } from "./dom.js";
import { inBrowser } from "./host.js";

// In the browser, publishing/lite/page.js loads Python, and reports here how that goes.
const loading = window.pythonLoading;

// { state, words }, and the share that has arrived while Python is being downloaded.
function statusOf({ panel, runner }) {
  const kernel = panel.sessionContext.session?.kernel;
  if (loading?.stage === "failed") {
    return { state: "failed", words: "Python failed to load. Check your connection." };
  }
  if (loading?.stage === "downloading") {
    const { share } = loading;
    return {
      state: "loading",
      words: `Loading Python: ${Math.floor(100 * share)}%`,
      share,
    };
  }
  if (kernel?.status === "dead") return { state: "failed", words: "Python has stopped." };
  if (kernel?.connectionStatus === "disconnected") {
    return { state: "failed", words: "The connection to Python was lost." };
  }
  if (loading?.stage === "starting" || kernel?.status.endsWith("restarting")) {
    return { state: "loading", words: "Starting Python…" };
  }
  if (kernel?.connectionStatus === "connecting") return { state: "loading", words: "Connecting…" };
  if (runner.isBusy) return { state: "busy", words: "Running…" };
  if (runner.canStart) return { state: "not-started", words: "Not started" };
  return { state: "ready", words: "Ready" };
}

async function tryAgain({ panel, save }) {
  const session = panel.sessionContext;
  if (inBrowser) {
    await save();
    location.reload();
  } else if (session.session.kernel.status === "dead") {
    await session.changeKernel({ name: session.session.kernel.name });
  } else {
    await session.session.kernel.reconnect();
  }
}

// It keeps `bar.dataset.python` up to date too, for the style rules.
export function statusDisplay(lesson, bar) {
  const { panel, runner } = lesson;
  const words = element("span", { role: "status" });
  const progress = element("progress", { "aria-label": "Loading Python" });
  const start = button("Start", () => runner.start(), { class: "strong" });
  const again = button("Try again", () => tryAgain(lesson), { class: "strong" });

  // A lab makes the kernel busy for each frame, so this must be cheap when nothing has changed.
  function update() {
    if (panel.isDisposed) return;
    const status = statusOf(lesson);
    if (words.textContent === status.words) return;
    words.textContent = status.words;
    bar.dataset.python = status.state;
    progress.hidden = status.state !== "loading";
    if (status.share === undefined) progress.removeAttribute("value");
    else progress.value = status.share;
    start.hidden = status.state !== "not-started";
    again.hidden = status.state !== "failed";
  }

  runner.changed.connect(update);
  panel.sessionContext.statusChanged.connect(update);
  panel.sessionContext.connectionStatusChanged.connect(update);
  loading?.addEventListener("change", update);
  update();
  return element("div", { class: "downhill-status" }, words, progress, start, again);
}

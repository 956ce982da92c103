// The first script of a notebook's page. It starts Python while Jupyter is still loading, and
// covers the page until then. The extension reads window.pythonLoading and window.loadingScreen.

const STALLED = 30_000; // milliseconds in which no byte has arrived
const JUPYTERLITES_WORKER = /\/(comlink|coincident)\.worker\./;

// Its `stage` is "downloading" (with the `share` that has arrived), "starting", "ready" or "failed".
const loading = new EventTarget();
let stallTimer = null;

function report({ stage, share }) {
  Object.assign(loading, { stage, share });
  clearTimeout(stallTimer);
  if (stage === "downloading") stallTimer = setTimeout(report, STALLED, { stage: "failed" });
  loading.dispatchEvent(new Event("change"));
}

const PlainWorker = Worker;

// As JupyterLite does, it picks a worker by whether the host sends the headers for shared memory.
function startKernelWorker() {
  const file = crossOriginIsolated ? "coincident.js" : "comlink.js";
  const name = `python ${Math.random()}`; // start.js reports on the channel of this name.
  const worker = new PlainWorker(new URL(file, import.meta.url), { type: "module", name });
  worker.addEventListener("error", () => {
    if (loading.stage !== "ready") report({ stage: "failed" });
  });
  new BroadcastChannel(name).onmessage = ({ data }) => report(data);
  report({ stage: "downloading", share: 0 });
  return worker;
}

// JupyterLite has no setting for a worker that is under way, so it gets ours when it makes its own.
let waitingWorker = startKernelWorker();
window.Worker = class extends PlainWorker {
  constructor(address, options) {
    if (JUPYTERLITES_WORKER.test(address)) {
      const worker = waitingWorker ?? startKernelWorker();
      waitingWorker = null;
      return worker;
    }
    super(address, options);
  }
};

const screen = document.getElementById("loading-screen");
window.pythonLoading = loading;
window.loadingScreen = {
  remove: () => screen.remove(),
  fail: () => screen.classList.add("failed"),
};
screen.querySelector("button").addEventListener("click", () => location.reload());
// Only in this phase does the window hear of a script that could not be fetched.
addEventListener("error", ({ target }) => {
  if (target instanceof HTMLScriptElement) window.loadingScreen.fail();
}, { capture: true });
addEventListener("load", () => {
  if (!new URLSearchParams(location.search).has("path")) location.replace("../tree/index.html");
});

// Back would otherwise bring up this page as it was left, with its Python ended.
addEventListener("pageshow", ({ persisted }) => {
  if (persisted) location.reload();
});

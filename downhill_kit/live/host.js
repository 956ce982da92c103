// All that depends on the insides of JupyterLab or of the stock ipywidgets controls. Its style
// rules are in host.css and fallback.css. Where it finds nothing that it knows, labs still work.

const OUTPUT = ".jp-OutputArea-child";
const DISCONNECTED = ".jupyter-widgets-disconnected";
const SLIDER = ".noUi-target";
const TRACK = ".noUi-base";
const HANDLE = ".noUi-handle";
const READOUT = ".widget-readout[contenteditable=true]";

// The model of another widget. anywidget has had `host` since version 0.11.
export function findModel(id, { model, host }) {
  return host?.getModel ? host.getModel(`anywidget:${id}`) : model.widget_manager.get_model(id);
}

// Marks the output that holds `el` for fallback.css. Returns a function that takes the mark away, or
// null where those rules do not apply.
export function hideFallbacks(el) {
  const output = el.closest(OUTPUT);
  if (!output) return null;
  output.classList.add("is-live");
  return () => {
    if (output.contains(document.fullscreenElement)) document.exitFullscreen();
    output.classList.remove("is-live");
  };
}

// Calls `act` when a restart has left this widget with no kernel. Returns a function that stops this.
export function onKernelGone(model, el, act) {
  function look() {
    if (el.closest(DISCONNECTED)) act();
  }
  const lookSoon = () => setTimeout(look); // The boxes round `el` hear after it.
  model.on("comm_live_update", lookSoon);
  return () => model.off("comm_live_update", lookSoon);
}

// A stock control names itself in the options of each change that a learner makes with it.
export function isByHand(options) {
  return Boolean(options?.updated_view);
}

// state() is "idle", "busy", "lost" or "stopped", or "unknown" in other hosts.
// isRestoring() is true from a break in the connection until JupyterLab has reloaded the state of
// every widget. `onChange` is called when the kernel goes or comes back.
export function watchKernel(model, el, onChange) {
  const { kernel, restored } = model.widget_manager ?? {};
  let isRestoring = false;
  function onConnectionChange() {
    isRestoring = Boolean(restored);
    onChange();
  }
  function onRestored() {
    isRestoring = false;
  }
  kernel?.connectionStatusChanged?.connect(onConnectionChange);
  restored?.connect(onRestored);
  const stopWatching = onKernelGone(model, el, onChange);
  return {
    isRestoring: () => isRestoring,
    state() {
      if (!kernel || !el.closest(OUTPUT)) return "unknown";
      if (
        el.closest(DISCONNECTED) || kernel.isDisposed ||
        kernel.status === "dead"
      ) return "stopped";
      if (kernel.connectionStatus !== "connected") return "lost";
      return kernel.status === "idle" ? "idle" : "busy";
    },
    stop() {
      kernel?.connectionStatusChanged?.disconnect(onConnectionChange);
      restored?.disconnect(onRestored);
      stopWatching();
    },
  };
}

// How far along a slider a click at the pointer would land, from 0 to 1, or null if it has no track.
export function shareUnder(pointer, slider) {
  const track = slider.querySelector(TRACK)?.getBoundingClientRect();
  return track ? (Math.floor(pointer.clientX) - track.left) / track.width : null;
}

// Tells of each drag of a slider's handle, and of the places that it passes, counted in stops.
export function followDrags(slider, { onStart, onMove, onEnd, signal }) {
  const inner = slider.querySelector(SLIDER)?.noUiSlider;
  if (!inner) return;
  inner.on("start.lab", onStart);
  inner.on("slide.lab", ([place]) => onMove(Number(place)));
  inner.on("end.lab", onEnd);
  signal.addEventListener("abort", () => inner.off(".lab"));
}

// The stock slider has no name or readable value for a screen reader.
export function announce(slider, label, valueText) {
  const handle = slider?.querySelector(HANDLE);
  handle?.setAttribute("aria-label", label);
  if (valueText) handle?.setAttribute("aria-valuetext", valueText);
}

function focusHandle(part) {
  part.closest(".widget-slider")?.querySelector(HANDLE)?.focus({
    preventScroll: true,
  });
}

// Keys pressed in a lab are not the notebook's shortcuts, but for those that leave, run or save.
function keepKey(event) {
  const runsCell = event.key === "Enter" && event.shiftKey;
  const hasModifier = event.ctrlKey || event.metaKey || event.altKey;
  if (event.key !== "Escape" && !runsCell && !hasModifier) {
    event.stopPropagation();
  }
}

// Left alone, a click on a track would focus the cell, and leave the arrow keys to the notebook.
// JupyterLab takes a screen frame to enter a cell, so that waits until the button is let go.
function focusClickedSlider(event) {
  if (!event.target.closest(TRACK)) return;
  event.preventDefault();
  const focus = () => focusHandle(event.target);
  if (event.target.closest(HANDLE)) focus();
  else addEventListener("mouseup", focus, { once: true, capture: true });
}

// A finger on a track may be scrolling. If it is a tap, the slider will hear of it as a click.
function ignoreTouchedTrack(event) {
  if (event.target.closest(TRACK) && !event.target.closest(HANDLE)) {
    event.stopPropagation();
  }
}

// The End key takes a stock slider to the end that it first had, though a typed number adds a stop.
function reachTheEnd({ key, target }) {
  const inner = target.closest(SLIDER)?.noUiSlider;
  if (key === "End") inner?.set(inner.options.range.max);
}

// ipywidgets lets one type over a slider's number, and then misreads or ignores what was typed.
function interceptTyping(listen, onTyped) {
  let before = "";
  const onReadout = (type, act) =>
    listen(type, (event) => {
      if (event.target.matches(READOUT)) act(event, event.target);
    });
  onReadout("mousedown", (event, readout) => {
    if (readout.matches(":focus")) return;
    event.preventDefault(); // The click would put a caret inside the old number.
    readout.focus();
  });
  onReadout("focus", (_, readout) => {
    before = readout.textContent;
    getSelection().selectAllChildren(readout);
  });
  onReadout("keydown", (event, readout) => {
    if (event.key === "Escape") readout.textContent = before;
    if (event.key !== "Enter") return;
    event.preventDefault();
    event.stopPropagation();
    readout.blur();
    focusHandle(readout);
  });
  onReadout("blur", (event, readout) => {
    event.stopPropagation();
    const typed = readout.textContent;
    readout.textContent = before;
    getSelection().removeAllRanges();
    if (typed !== before) onTyped(readout, typed);
  });
  onReadout("focusout", (event) => event.stopPropagation());
}

// Gives the stock controls in `root` what a lab needs of them, until `signal` is aborted.
export function adaptControls(root, signal, onTyped) {
  const listenFirst = (type, act) => root.addEventListener(type, act, { capture: true, signal });
  root.addEventListener("keydown", keepKey, { signal });
  root.addEventListener("keydown", reachTheEnd, { signal });
  listenFirst("mousedown", focusClickedSlider);
  listenFirst("touchstart", ignoreTouchedTrack);
  interceptTyping(listenFirst, onTyped);
}

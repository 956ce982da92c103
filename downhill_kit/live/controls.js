// The ipywidgets controls of a lab. The picture needs only their states in the browser, so the
// kernel hears of a change a little later. Each message makes the kernel say "busy" and "idle", and
// JupyterLab takes about as long to show that as a lab takes to paint a frame.
//
// `set` changes a control in the browser alone, and starts a timer. When that ends, `save` tells the
// kernel. A stock slider would tell the kernel by itself, so it is "muted" until then, or until the
// end of a drag of its own handle.

import { followDrags } from "./host.js";
import { controlNamed } from "./states.js";

const AFTER_A_MOVE_MS = 20; // just over a screen frame, so that the picture goes first
const PAUSE_IN_A_DRAG_MS = 100; // The kernel hears of a drag only when it pauses, or ends.
const CONTINUOUS = "continuous_update"; // While this is true, a slider sends each change by itself.

// `widgets` holds each control's model by name. All this ends when `signal` is aborted.
export function linkControls(spec, widgets, pointer, signal) {
  const unsaved = new Set(); // the names of controls with changes that the kernel has not heard
  const muted = new Set(); // and of sliders whose CONTINUOUS has been turned off
  let dragged = null; // the name of the slider whose handle is held
  let timer = null;

  function get(name) {
    return widgets[name].get(controlNamed(spec, name).trait);
  }

  function mute(name) {
    if (!controlNamed(spec, name).continuous) return;
    widgets[name].set(CONTINUOUS, false);
    muted.add(name);
  }

  function set(name, state) {
    if (state === get(name)) return;
    mute(name);
    unsaved.add(name);
    widgets[name].set(controlNamed(spec, name).trait, state, { byLab: true });
    if (pointer.dragging) saveAfter(PAUSE_IN_A_DRAG_MS);
    else if (timer === null) saveAfter(AFTER_A_MOVE_MS);
  }

  function save() {
    clearTimeout(timer);
    timer = null;
    for (const name of new Set([...unsaved, ...muted])) {
      if (name !== dragged && muted.delete(name)) widgets[name].set(CONTINUOUS, true);
      widgets[name].save_changes();
    }
    unsaved.clear();
  }

  function saveAfter(ms) {
    clearTimeout(timer);
    timer = setTimeout(save, ms);
  }

  function endDrag() {
    dragged = null;
    saveAfter(AFTER_A_MOVE_MS);
  }

  // A drag of this slider, whose state is an index, goes through `set` like any other change.
  function followSlider(name, element) {
    function onStart() {
      dragged = name;
      mute(name);
    }
    function onMove(index) {
      if (muted.has(name)) set(name, index);
    }
    followDrags(element, { onStart, onMove, onEnd: endDrag, signal });
  }

  signal.addEventListener("abort", endDrag);
  return { get, set, followSlider, endDrag };
}

// The view in a notebook: it joins the ipywidgets controls to the view and its frame cache.

import { linkControls } from "./controls.js";
import { whenAllPresent, whenInPage } from "./dom.js";
import { controlHolding, controlSelector, watchPointer } from "./pointer.js";
import { adaptControls, announce, findModel, isByHand, watchKernel } from "./host.js";
import { keepTabIconStill } from "./tab_icon.js";
import { controlNamed, nearest } from "./states.js";
import { frameCache } from "./frame_cache.js";
import { readTyped } from "./typed.js";
import { mount } from "./view.js";

// Shows the lab as its present spec describes it. Returns a function that takes it away.
// `channel` is the model of lab.py's _Channel, and `widgets` holds each control's model by name.
function start({ model, el, channel, widgets }) {
  const spec = channel.get("spec");
  const pointer = { expected: [], hovered: null, active: [0], dragging: null, stride: 0 };
  const ended = new AbortController();
  const { signal } = ended;
  let root = null; // the box that holds this view and the controls
  let previous = [];
  let wasCutOff = false;

  const controls = linkControls(spec, widgets, pointer, signal);
  const link = {
    get: controls.get,
    set: controls.set,
    want(states) {
      const moved = [...previous.keys()].filter((i) => states[i] !== previous[i]);
      if (moved.length) {
        pointer.active = moved;
        const { stops } = spec.controls[moved[0]];
        pointer.stride = nearest(stops, states[moved[0]]) - nearest(stops, previous[moved[0]]);
      }
      previous = states;
      cache.want(states);
      if (wasCutOff) tellKernel();
      for (const i of moved) announceControl(spec.controls[i]);
    },
    expect(changes) {
      pointer.expected = changes;
      cache.ask();
    },
  };
  const view = mount(el, spec, link);
  el.addEventListener("lostpointercapture", controls.endDrag, { signal });
  const kernel = watchKernel(model, el, () => {
    wasCutOff = true;
    tellKernel();
    cache.startAgain();
  });
  const cache = frameCache(
    spec,
    view,
    { send: askForFrames, state: kernel.state },
    // A finger that is dragging neither hovers nor gives the focus.
    () => (pointer.dragging || root?.matches(":hover, :focus-within") ? pointer : null),
  );

  function askForFrames(request) {
    keepTabIconStill();
    channel.send(request);
  }

  // A stock control falls silent for good if one of its messages is lost. So after a break, the
  // view speaks for it.
  function tellKernel() {
    if (["idle", "busy"].includes(kernel.state())) channel.send({ present: previous });
  }

  function announceControl(control) {
    const text = control.texts[link.get(control.name)];
    announce(root?.querySelector(controlSelector(control)), control.label, text);
  }

  function takeTyped(readout, text) {
    const control = controlHolding(spec, readout);
    const { refusal, number, place, exact } = readTyped(text, control);
    view.remark(refusal ?? "");
    if (refusal) return;
    if (!exact && control.limits) {
      channel.send({ name: control.name, typed: number });
      return;
    }
    link.set(control.name, control.stops[place]);
    if (!exact) {
      view.remark(`${text} is between two stops, so ${control.label} is at the nearer.`);
    }
  }

  function listen(source, event, act) {
    source.on(event, act);
    signal.addEventListener("abort", () => source.off(event, act));
  }

  spec.controls.forEach(({ name, trait, resets }, index) => {
    listen(widgets[name], `change:${trait}`, (_model, _state, options) => {
      // After a break, JupyterLab puts back the value that the kernel had a moment ago. The learner
      // may have moved on since.
      if (kernel.isRestoring() && !options?.byLab && !isByHand(options)) {
        const state = previous[index];
        queueMicrotask(() => link.set(name, state));
        return;
      }
      for (const other of resets) {
        link.set(other, controlNamed(spec, other).first);
      }
      view.changed();
    });
  });
  listen(
    channel,
    "msg:custom",
    (message) => (message.forget ? cache.forget() : cache.receive(message)),
  );
  const stopWaiting = whenInPage(el, () => {
    root = el.parentElement; // Its class "lab" may come later, so that is no way to find it.
    adaptControls(root, signal, takeTyped);
    watchPointer(root, spec, pointer, { signal, onChange: cache.ask });
    // The controls are rendered apart from this view, and may come after it.
    const sliders = spec.controls.filter(({ kind }) => kind === "slider");
    whenAllPresent(root, sliders.map(controlSelector), signal, () => {
      for (const slider of sliders) {
        announceControl(slider);
        const element = root.querySelector(controlSelector(slider));
        if (slider.trait === "index") controls.followSlider(slider.name, element);
      }
    });
    cache.ask();
  });
  view.paint(spec.frame, false);
  view.changed();

  return () => {
    ended.abort();
    stopWaiting();
    kernel.stop();
    view.stop();
    cache.stop();
    el.replaceChildren();
  };
}

async function render({ model, el, host }) {
  const channel = await findModel(model.get("channel_id"), { model, host });
  const widgets = {};
  for (const { name, id } of channel.get("spec").controls) {
    widgets[name] = await findModel(id, { model, host });
  }
  const parts = { model, el, channel, widgets };
  let stop = start(parts);
  function restart() {
    stop();
    stop = start(parts);
  }
  channel.on("change:spec", restart);
  return () => {
    channel.off("change:spec", restart);
    stop();
  };
}

export default { render };

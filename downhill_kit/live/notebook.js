// The view in a notebook: it joins the ipywidgets controls to the view and its frame cache.

import { linkControls } from "./controls.js";
import { whenAllPresent, whenInPage } from "./dom.js";
import { controlHolding, controlSelector, watchPointer } from "./pointer.js";
import { adaptControls, announce, findModel, watchKernel } from "./host.js";
import { controlNamed, nearest } from "./states.js";
import { frameCache } from "./frame_cache.js";
import { readTyped } from "./typed.js";
import { mount } from "./view.js";

// Shows the lab as its present spec describes it. Returns a function that takes it away.
function start(model, el, widgets) {
  const spec = model.get("spec");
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
    { send: (request) => model.send(request), state: kernel.state },
    () => (root?.matches(":hover, :focus-within") ? pointer : null),
  );

  // A stock control falls silent for good if one of its messages is lost, and on reconnecting it
  // goes back to the value that the kernel last heard. So after a break, the view speaks for it.
  function tellKernel() {
    if (["idle", "busy"].includes(kernel.state())) model.send({ present: previous });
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
      model.send({ name: control.name, typed: number });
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

  for (const { name, trait, resets } of spec.controls) {
    listen(widgets[name], `change:${trait}`, () => {
      for (const other of resets) {
        link.set(other, controlNamed(spec, other).first);
      }
      view.changed();
    });
  }
  listen(
    model,
    "msg:custom",
    (message) => (message.forget ? cache.forget() : cache.receive(message)),
  );
  const stopWaiting = whenInPage(el, () => {
    root = el.closest(".lab");
    if (!root) return;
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
  const widgets = {};
  for (const { name, id } of model.get("spec").controls) {
    widgets[name] = await findModel(id, { model, host });
  }
  let stop = start(model, el, widgets);
  model.on("change:spec", () => {
    stop();
    stop = start(model, el, widgets);
  });
  return () => stop();
}

export default { render };

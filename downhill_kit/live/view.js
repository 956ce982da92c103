// The view: shows frames that matplotlib drew, with the buttons and the caption.
// It is the same in a notebook and on a web page. `link` hides the difference:
//   link.get(name), link.set(name, state)   read and write a control
//   link.want(states)                       ask for a frame, to be answered through paint()
//   link.expect([changes, ...])             optional: what the learner seems about to do
// `spec` comes from Lab in lab.py, and states.js says what states and changes are.

import { make, makeButton } from "./dom.js";
import { draggable } from "./drag.js";
import { makePicture, panelBoxes, savePicture } from "./picture.js";
import { addPlayer } from "./player.js";
import { controlNamed, firstStates, presetStates, rolled } from "./states.js";

function toggleFullScreen(el) {
  if (document.fullscreenElement) document.exitFullscreen();
  else el.closest(".lab").requestFullscreen();
}

// A button that moves every control. `destination` gives the states that it leads to.
function addJump(bar, { text, className, destination, afterwards }, spec, link) {
  function changes() {
    const states = destination();
    return Object.fromEntries(spec.controls.map(({ name }, i) => [name, states[i]]));
  }
  const button = makeButton(bar, text, className, () => {
    const states = changes();
    // Controls that reset others go first, so that they undo nothing.
    const inOrder = spec.controls.toSorted((a, b) => b.resets.length - a.resets.length);
    for (const { name } of inOrder) link.set(name, states[name]);
    afterwards();
  });
  button.onpointerenter = () => link.expect?.([changes()]);
  button.onfocus = button.onpointerenter;
}

function addPresets(bar, spec, link, stopPlaying) {
  const present = () => spec.controls.map(({ name }) => link.get(name));
  for (const [text, changes] of spec.presets) {
    let next = rolled(spec, changes); // Chance is settled early, so that it can be drawn ahead.
    const destination = () => presetStates(spec, next, present());
    const afterwards = () => {
      stopPlaying();
      next = rolled(spec, changes);
    };
    addJump(bar, { text, className: "lab-preset", destination, afterwards }, spec, link);
  }
}

// A caption that stands above the picture must not shrink, or the picture would jump about.
// Returns a function that stops this.
function keepTallestHeight(caption) {
  let lastWidth = null;
  const resizes = new ResizeObserver(([{ contentRect: { width, height } }]) => {
    const tallest = width === lastWidth || lastWidth === null ? height : 0;
    lastWidth = width;
    requestAnimationFrame(() => caption.style.setProperty("--tallest-caption", `${tallest}px`));
  });
  resizes.observe(caption);
  return () => resizes.disconnect();
}

export function mount(el, spec, link) {
  let shown = null;
  let fresh = true;
  let queued = false;
  let warning = "";
  let remark = "";

  el.classList.add("lab-host");
  const view = make(el, "div", "lab-view");
  view.style.setProperty("--figure-width", `${spec.size[0]}px`);
  view.style.setProperty("--aspect", spec.size[0] / spec.size[1]);
  const bar = make(view, "div", "lab-buttons");
  const stage = make(make(view, "div", "lab-room"), "div", "lab-stage");
  const about = {
    "data-lab": spec.name,
    role: "img",
    "aria-label": spec.description,
  };
  const panels = make(stage, "div", "lab-panels lab-picture", about);
  const picture = makePicture(panels, spec);
  // A screen reader does not look inside an image, so the handles have boxes of their own over it.
  const overlays = panelBoxes(make(stage, "div", "lab-panels lab-overlay"), spec);
  const placers = spec.drags.map((drag) => draggable(overlays[drag.panel], spec, drag, link));
  const notice = make(stage, "div", "lab-notice", { role: "status" });
  const caption = make(view, "p", "lab-caption", { role: "status" });
  const stopKeepingHeight = keepTallestHeight(caption);

  const played = controlNamed(spec, spec.play);
  const stopPlaying = played ? addPlayer(bar, played, link, () => fresh) : () => {};
  addPresets(bar, spec, link, stopPlaying);
  const tools = make(bar, "span", "lab-tools");
  const reset = {
    text: "Reset",
    className: "lab-tool",
    destination: () => firstStates(spec),
    afterwards: stopPlaying,
  };
  addJump(tools, reset, spec, link);
  makeButton(tools, "Save picture", "lab-tool", () => {
    if (fresh) savePicture(spec, shown);
  });
  // A host that shows each output in a frame may forbid full screen, and an iPhone has none.
  if (document.fullscreenEnabled) {
    makeButton(tools, "Full screen", "lab-tool", () => toggleFullScreen(el));
  }

  function showNotice() {
    const text = warning || remark;
    if (notice.textContent !== text) notice.textContent = text;
  }

  function refresh() {
    queued = false;
    link.want(spec.controls.map(({ name }) => link.get(name)));
    for (const placeHandles of placers) placeHandles();
  }

  return {
    // Call when a control changes. Several changes at once, as by a preset, make one request.
    changed() {
      if (!queued) queueMicrotask(refresh);
      queued = true;
      remark = "";
      showNotice();
    },
    // `isFresh` is false while the frame shown is not the one for the controls' present values.
    paint(frame, isFresh) {
      if (frame && frame !== shown) {
        shown = frame;
        picture.paint(frame.svg);
        caption.textContent = frame.caption;
        caption.classList.toggle("lab-failed", frame.failed);
      }
      fresh = isFresh;
      if (panels.ariaBusy !== String(!fresh)) {
        panels.setAttribute("aria-busy", !fresh);
      }
    },
    // Words over the picture, until they are taken back with "".
    say(text, dim) {
      warning = text;
      showNotice();
      view.classList.toggle("lab-stale", dim);
    },
    // Words over the picture, until a control changes.
    remark(text) {
      remark = text;
      showNotice();
    },
    stop() {
      stopPlaying();
      stopKeepingHeight();
      picture.stop();
    },
  };
}

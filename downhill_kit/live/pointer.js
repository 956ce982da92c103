// Watches the pointer and the focus in a lab, so that prefetch.js can tell what may come next.

import { shareUnder } from "./host.js";
import { clamp } from "./states.js";

export function controlSelector(control) {
  return `.lab-control-${control.id}`; // lab.py gives each control this class.
}

export function controlHolding(spec, element) {
  return spec.controls.find((control) => element.closest(controlSelector(control)));
}

function hoveredStop(event, spec) {
  const control = controlHolding(spec, event.target);
  if (!control) return null;
  const share = shareUnder(event, event.target.closest(controlSelector(control))) ?? 0;
  const place = Math.round(clamp(share, 0, 1) * (control.stops.length - 1));
  return { index: spec.controls.indexOf(control), place };
}

// Keeps `pointer` up to date, and calls `onChange` after each change, until `signal` is aborted.
export function watchPointer(root, spec, pointer, { signal, onChange }) {
  function listen(type, update) {
    const listener = (event) => {
      update(event);
      onChange();
    };
    root.addEventListener(type, listener, { signal });
  }

  listen("pointerdown", (event) => {
    pointer.stride = 0;
    if (controlHolding(spec, event.target)) pointer.dragging = "control";
    else if (event.target.closest(".lab-area")) pointer.dragging = "picture";
  });
  listen("pointermove", (event) => {
    if (!event.buttons) pointer.dragging = null; // It was let go outside the lab.
    pointer.hovered = pointer.dragging ? null : hoveredStop(event, spec);
  });
  for (const type of ["pointerup", "pointercancel"]) {
    listen(type, () => {
      pointer.dragging = null;
    });
  }
  listen("pointerout", () => {
    pointer.expected = [];
    pointer.hovered = null;
  });
  listen("focusin", (event) => {
    const control = controlHolding(spec, event.target);
    if (control) pointer.active = [spec.controls.indexOf(control)];
  });
}

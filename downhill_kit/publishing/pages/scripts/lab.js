// A lab on a web page: the notebook's view, with frames that the page stores (see frames.py).

import { make } from "../../../live/dom.js";
import { firstStates } from "../../../live/states.js";
import { readTyped } from "../../../live/typed.js";
import { mount } from "../../../live/view.js";
import { storedStates } from "./stored_states.js";
import { addControl } from "./controls.js";
import { unpack } from "./archive.js";

const NOTABLY_COARSER = 0.5; // the share of a slider's usual stops under which the page says so

// Returns a function that tells whether the pointer is dragging a slider or a part of the picture.
function watchDragging(root) {
  let dragging = false;
  root.addEventListener("pointerdown", ({ target }) => {
    dragging = Boolean(target.closest(".lab-area, [type=range]"));
  });
  for (const type of ["pointerup", "pointercancel"]) {
    window.addEventListener(type, () => {
      dragging = false;
    });
  }
  return () => dragging;
}

export async function startLab(root) {
  const { spec, states, frameAt } = await unpack(root.dataset.frames);
  delete root.dataset.frames;
  const counts = spec.controls.map(({ stops }) => stops.length);
  const stored = storedStates(states, counts);
  const isDragging = watchDragging(root);
  const indexOf = (name) => spec.controls.findIndex((control) => control.name === name);

  let shown = firstStates(spec);
  let asked = shown; // where the controls have been put since the picture was last painted
  let active = []; // the controls that were put there
  let lastActive = [];
  let insisting = false; // whether the one control being moved was typed or chosen
  let afterwards = null; // a notice to give once the picture is painted

  function ask(control, place) {
    if (place !== asked[control]) {
      for (const other of spec.controls[control].resets.map(indexOf)) {
        asked = asked.with(other, spec.controls[other].first);
      }
    }
    asked = asked.with(control, place);
    if (!active.includes(control)) active.push(control);
    view.changed();
  }

  function choose(control, place) {
    insisting = true;
    ask(control, place);
  }

  function type(control, text) {
    const { refusal, place, exact } = readTyped(text, spec.controls[control]);
    if (refusal) {
      rows[control].show(shown[control]);
      rows[control].say(refusal);
      return;
    }
    afterwards = () => {
      const reached = exact && shown[control] === place;
      if (!reached) rows[control].say(`This is the nearest here. ${text.trim()}`, true);
    };
    choose(control, place);
  }

  // The stored state that best answers what was asked.
  function answer() {
    if (stored.placeOf(asked) !== undefined) return asked;
    if (insisting && stored.movesAlone(asked, active[0])) return stored.slide(asked, active);
    if (insisting) return stored.insist(asked, active[0]) ?? stored.slide(asked, active);
    // A key or a button asks for the very next stop, and must not be sent back where it was.
    const moved = active.filter((control) => asked[control] !== shown[control]);
    const direction = asked[moved[0]] - shown[moved[0]];
    if (moved.length === 1 && Math.abs(direction) === 1 && !isDragging()) {
      return stored.step(asked, active, moved[0], direction) ?? shown;
    }
    return stored.slide(asked, active);
  }

  function isCoarserThanUsual(state) {
    const usual = stored.gridNear(firstStates(spec), active).length;
    return stored.gridNear(state, active).length < NOTABLY_COARSER * usual;
  }

  // A notice stays for as long as the same controls are being moved, so that it can be read.
  function explain(state) {
    if (active.join() !== lastActive.join()) { for (const row of rows) row.say(""); }
    spec.controls.forEach(({ texts }, control) => {
      const gaveWay = state[control] !== shown[control] && asked[control] === shown[control];
      if (gaveWay) rows[control].say(`This moved too. Keeping ${texts[shown[control]]}`, true);
    });
    if (active.length === 1) {
      const coarser = !insisting && isCoarserThanUsual(state);
      rows[active[0]].say(coarser ? "With these settings, it moves in larger steps here." : "");
    }
  }

  function paint() {
    const state = answer();
    explain(state);
    shown = state;
    asked = state;
    rows.forEach((row, control) => row.show(state[control]));
    view.paint(frameAt(stored.placeOf(state)), true);
    afterwards?.();
    afterwards = null;
    lastActive = active;
    active = [];
    insisting = false;
  }

  const mark = root.querySelector("template").content;
  const panel = make(root, "div", "lab-controls");
  const rows = spec.controls.map((control, index) =>
    addControl(panel, control, mark, {
      onSlide: (place) => ask(index, place),
      onChoose: (place) => choose(index, place),
      onType: (text) => type(index, text),
    })
  );
  const view = mount(make(root, "div", ""), spec, {
    get: (name) => answer()[indexOf(name)],
    set: (name, place) => ask(indexOf(name), place),
    want: paint,
  });
  view.changed();
}

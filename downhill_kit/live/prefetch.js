// The states that a learner may reach next, the likeliest first. `pointer` is the evidence:
//   expected   changes that the pointer would make with a click
//   hovered    the control under the pointer, as { index, place }, or null
//   active     the indices of the controls that were last moved or have the focus
//   dragging   what the pointer is pressed on: "control" or "picture"; null if it is up
//   stride     how many stops the last move took a slider, with its sign

import { firstStates, nearest, presetStates, withChanges } from "./states.js";

const AIM_STOPS = 2; // either side of the pointer, which is seldom quite still before a click
const NEAR_STOPS = 12; // either side of the active slider, drawn before the other controls' turn
const FAR_STOPS = 250;
const GRIP_SHARE = 0.04; // of a slider's track, either side of its handle
const COARSE_STOPS = 40; // about as many as a quick drag along a whole slider can show
const KEY_STOPS = 3; // either side of a control that the arrow keys may move

// The states with one control moved to the stop at `place`, or null if it has none there.
function at(spec, states, index, place) {
  const { stops, resets } = spec.controls[index];
  if (!states || !(place in stops)) return null;
  const others = spec.controls.map(({ name, first }, i) => {
    return resets.includes(name) ? first : states[i];
  });
  return others.with(index, stops[place]);
}

function* outwards(spec, states, { index, place }, from, to) {
  for (let distance = from; distance <= to; distance++) {
    yield at(spec, states, index, place + distance);
    yield at(spec, states, index, place - distance);
  }
}

function placesOf(spec, states) {
  return spec.controls.map(({ stops }, index) => ({ index, place: nearest(stops, states[index]) }));
}

// The stops that a slider's last move went past, the latest first.
export function* skippedStops(spec, states, { active, stride }) {
  if (active.length !== 1) return;
  const { index, place } = placesOf(spec, states)[active[0]];
  for (let back = 1; back < Math.abs(stride); back++) {
    yield at(spec, states, index, place - Math.sign(stride) * back);
  }
}

// One stop for each move of a drag from `firstMove` on, if it keeps its speed. Any stop that a move
// passes can be shown for it, so a move that already has one needs no other.
export function* aheadOfDrag(spec, states, pointer, { firstMove, isMissing }) {
  if (pointer.active.length !== 1 || !pointer.stride) return;
  const { index, place } = placesOf(spec, states)[pointer.active[0]];
  for (let moves = firstMove; moves <= FAR_STOPS; moves++) {
    const then = at(spec, states, index, place + moves * pointer.stride);
    if (!then) return;
    if ([then, ...skippedStops(spec, then, pointer)].every(isMissing)) yield then;
  }
}

// What the next click, key or drag would need, from where the pointer and the focus are now.
export function* nextInput(spec, states, { expected, hovered, active, dragging }) {
  if (dragging) return;
  const controls = placesOf(spec, states);
  for (const changes of expected) yield withChanges(spec, states, changes);
  if (hovered) yield* outwards(spec, states, hovered, 0, AIM_STOPS);
  for (const index of active) yield* outwards(spec, states, controls[index], 1, KEY_STOPS);
  if (!hovered) return;

  const count = spec.controls[hovered.index].stops.length;
  const handle = controls[hovered.index];
  if (Math.abs(hovered.place - handle.place) > GRIP_SHARE * count) return;
  const spacing = Math.ceil(count / COARSE_STOPS);
  for (let distance = spacing; distance < count; distance += spacing) {
    yield* outwards(spec, states, handle, distance, distance);
  }
}

// Whatever else may be wanted soon.
export function* lowPriority(spec, states, { hovered, active, dragging }) {
  if (dragging) return; // All this would be out of date before it arrived.
  const controls = placesOf(spec, states);
  const alone = active.length === 1 ? controls[active[0]] : null;
  if (hovered) yield* outwards(spec, states, hovered, AIM_STOPS, NEAR_STOPS);
  if (alone) yield* outwards(spec, states, alone, KEY_STOPS, NEAR_STOPS);
  for (const control of controls) {
    yield* outwards(spec, states, control, 1, KEY_STOPS);
  }
  for (const [, changes] of spec.presets) {
    if (!Object.values(changes).includes(null)) {
      yield presetStates(spec, changes, states);
    }
  }
  yield firstStates(spec);
  const slider = hovered ?? alone;
  if (slider) yield* outwards(spec, states, slider, NEAR_STOPS, FAR_STOPS);
}

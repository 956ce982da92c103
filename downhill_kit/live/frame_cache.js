// The frame cache in a notebook. It keeps frames, and asks the kernel for those that it lacks:
// the present one first, then the ones likely to be wanted next.

import { aheadOfDrag, lowPriority, nextInput, skippedStops } from "./prefetch.js";
import { clamp, firstStates } from "./states.js";

const CAPACITY = 800; // frames; more than prefetch.js ever lists, or prefetching would never end
const BATCH_MS = 10; // the kernel time that one request may take, so that cells never wait long
const DRAG_BATCH_MS = 30; // the same in a drag, when the browser has little time for messages
const BATCH_FRAMES = 8;
const MOVE_MS = 1000 / 60; // between the moves of a drag
const PAUSE_MS = 2 * MOVE_MS; // A drag with no move for this long has come to rest.
const NEARBY_MS = 20; // A kernel with a shorter round trip is taken to share the browser's processor.
const SLOW_FRAME_MS = 100; // Slower frames, as from a learner's function, are not prefetched.
const STALE_MS = 250; // how long a picture may trail the controls before the lab says so
const LOST_MS = 2000; // An idle kernel that has not answered by now never will.
const KEY_DIGITS = 9;
const KERNEL_WARNINGS = {
  stopped: "The kernel has stopped or restarted. Run the cells above and this one again.",
  lost: "The connection to the kernel is lost. The lab will go on when it is back.",
};

// A stock slider's value may differ from its stop in the last digits.
function keyOf(states) {
  const isFraction = (state) => typeof state === "number" && !Number.isInteger(state);
  const rounded = (state) => (isFraction(state) ? Number(state.toPrecision(KEY_DIGITS)) : state);
  return states.map(rounded).join("|");
}

// `kernel` has send(request), and state() as in host.js. `getPointer` gives what prefetch.js needs,
// or null while the lab has neither the pointer nor the focus.
export function frameCache(spec, view, kernel, getPointer) {
  const cache = new Map();
  const requests = new Map(); // those not yet answered, by id
  const viewId = Math.random(); // Two views of one lab hear each other's answers.
  let requestCount = 0;
  let wanted = null; // the controls' present states
  let movedAt = null;
  let trail = []; // the keys of the states passed since the frame on show, the latest first
  let waitingSince = null;
  let reportTimer = null;
  let frameMs = BATCH_MS / 2; // the kernel's time for a frame, lately
  let tripMs = null; // the quickest round trip, less the kernel's time
  if (spec.sealed) cache.set(keyOf(firstStates(spec)), spec.frame);

  // A drag may outrun the kernel, and a frame that trails the pointer is better than none.
  function show() {
    const latest = trail.find((key) => cache.has(key));
    if (latest !== undefined) {
      trail = trail.slice(0, trail.indexOf(latest));
      waitingSince = null;
    }
    const isFresh = trail.length === 0;
    if (!isFresh) waitingSince ??= performance.now();
    view.paint(cache.get(latest), isFresh);
    report();
  }

  function report() {
    const warning = KERNEL_WARNINGS[kernel.state()] ?? "";
    const waiting = waitingSince !== null;
    const late = waiting &&
      (warning !== "" || performance.now() - waitingSince > STALE_MS);
    const cause = warning || "Waiting for the kernel, which is busy.";
    view.say(late ? `${cause} This picture is for earlier settings.` : warning, late);
    clearTimeout(reportTimer);
    if (waiting) reportTimer = setTimeout(report, STALE_MS / 2);
    if (late && kernel.state() === "idle") repeatLostRequests();
  }

  function repeatLostRequests() {
    for (const [id, { time }] of requests) {
      if (performance.now() - time > LOST_MS) requests.delete(id);
    }
    ask();
  }

  function send(batch, { isPrefetch }) {
    const id = `${viewId}:${requestCount++}`;
    requests.set(id, { keys: batch.map(keyOf), isPrefetch, time: performance.now() });
    kernel.send({ id, states: batch });
  }

  // The kernel time that these requests still need.
  function workIn(some) {
    return frameMs * some.reduce((frames, { keys }) => frames + keys.length, 0);
  }

  // How long a request sent now would wait in the kernel, behind the earlier ones.
  function queueMs() {
    let freeAt = 0;
    for (const request of requests.values()) {
      freeAt = Math.max(freeAt, request.time) + workIn([request]);
    }
    return Math.max(0, freeAt - performance.now());
  }

  function isMissing(states) {
    const key = keyOf(states);
    return !cache.has(key) && ![...requests.values()].some(({ keys }) => keys.includes(key));
  }

  // The first of these candidates that are lacking, as many as the kernel can draw in `ms`.
  function batchOf(candidates, ms) {
    const size = clamp(Math.round(ms / frameMs), 1, BATCH_FRAMES);
    const batch = new Map();
    for (const states of candidates) {
      if (states && isMissing(states)) batch.set(keyOf(states), states);
      if (batch.size === size) break;
    }
    return [...batch.values()];
  }

  // Sends requests of `batchMs` each, until the kernel has `allowedMs` of work on its way to it.
  function prefetch(makeCandidates, batchMs, allowedMs) {
    while (!requests.size || workIn([...requests.values()]) + batchMs <= allowedMs) {
      const batch = batchOf(makeCandidates(), batchMs);
      if (!batch.length) return;
      send(batch, { isPrefetch: true });
    }
  }

  // The stops in a drag's way that it will not have left behind before their frames can come.
  function stillInTime(pointer) {
    const answerMs = (tripMs ?? 0) + queueMs() + Math.max(frameMs, DRAG_BATCH_MS);
    const firstMove = Math.ceil(answerMs / MOVE_MS);
    return aheadOfDrag(spec, wanted, pointer, { firstMove, isMissing });
  }

  function ask() {
    if (!wanted || kernel.state() in KERNEL_WARNINGS) return;
    // While an answer travels, the kernel can do a round trip's worth of work with no queue.
    const roomMs = tripMs ?? 0;
    const pointer = frameMs > SLOW_FRAME_MS ? null : getPointer();
    const isSliding = pointer?.dragging === "control" && performance.now() - movedAt < PAUSE_MS;
    if (isSliding) prefetch(() => stillInTime(pointer), DRAG_BATCH_MS, roomMs + DRAG_BATCH_MS);

    const before = [...requests.values()].filter(({ isPrefetch }) => isSliding || !isPrefetch);
    if (isMissing(wanted) && workIn(before) <= roomMs) send([wanted], { isPrefetch: false });
    if (!pointer) return;

    prefetch(() => nextInput(spec, wanted, pointer), BATCH_MS, roomMs);
    // Where a cache miss is cheap, less likely frames would only slow the browser down.
    if (roomMs > NEARBY_MS) {
      prefetch(() => lowPriority(spec, wanted, pointer), BATCH_MS, roomMs / 2);
    }
  }

  function keep({ keys }, frames) {
    keys.forEach((key, i) => cache.set(key, frames[i]));
    for (const oldest of cache.keys()) {
      if (cache.size <= CAPACITY) break;
      if (oldest !== keyOf(wanted)) cache.delete(oldest);
    }
  }

  function receive({ id, frames, ms }) {
    const request = requests.get(id);
    if (!request) return;
    requests.delete(id);
    frameMs = (frameMs + ms / frames.length) / 2;
    const travelMs = performance.now() - request.time - ms; // below 0 if the browser blurs its clock
    tripMs = clamp(travelMs, 0, tripMs ?? Infinity);
    keep(request, frames);
    ask(); // first, so that the kernel draws the next frame while this one is painted
    show();
  }

  // Whatever was on its way is lost or out of date.
  function startAgain() {
    requests.clear();
    if (!wanted) return;
    trail = [keyOf(wanted)];
    show();
    ask();
  }

  return {
    ask,
    receive,
    startAgain,
    want(states) {
      const pointer = getPointer();
      const onTheWay = pointer?.dragging === "control" ? skippedStops(spec, states, pointer) : [];
      const keys = [states, ...onTheWay].filter(Boolean).map(keyOf);
      trail = [...keys, ...trail].slice(0, CAPACITY);
      wanted = states;
      movedAt = performance.now();
      ask();
      show();
    },
    forget() {
      cache.clear();
      startAgain();
    },
    stop() {
      wanted = null;
      clearTimeout(reportTimer);
      requests.clear();
      cache.clear();
    },
  };
}

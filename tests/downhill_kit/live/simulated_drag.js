// A drag of one slider with no browser: the real frame cache, a model of the kernel and its
// link, and a clock of our own. frame_cache.js is joined above this file.

const SCREEN_FRAME_MS = 1000 / 60;

let now = 0;
globalThis.setTimeout = () => null;
globalThis.clearTimeout = () => {};

// The stop that is on screen at the end of each screen frame, as the pointer visits `path` and
// then rests there. The browser's clock ticks once every `tickMs`.
globalThis.simulatedDrag = ({ stopCount, path, restFrames, frameMs, tripMs, tickMs }) => {
  performance.now = () => tickMs * Math.floor(now / tickMs);
  const stops = [...Array(stopCount).keys()];
  const spec = { controls: [{ name: "a", stops, first: path[0], resets: [] }], presets: [] };
  const answers = [];
  let kernelFreeAt = now;
  let pointer = null;
  let shown = null;

  function send({ id, states }) {
    const ms = frameMs * states.length;
    kernelFreeAt = Math.max(kernelFreeAt, now + tripMs / 2) + ms;
    const frames = states.map(([stop]) => ({ stop }));
    answers.push({ due: kernelFreeAt + tripMs / 2, message: { id, frames, ms } });
  }

  function paint(frame) {
    if (frame) shown = frame.stop;
  }

  const kernel = { send, state: () => "idle" };
  const cache = frameCache(spec, { paint, say() {} }, kernel, () => pointer);

  function wait(ms) {
    const end = now + ms;
    while (answers[0]?.due <= end) {
      const { due, message } = answers.shift();
      now = due;
      cache.receive(message);
    }
    now = end;
  }

  cache.want([path[0]]);
  wait(1000);
  const seen = [];
  for (let i = 1; i < path.length + restFrames; i++) {
    if (i < path.length) {
      pointer = { expected: [], active: [0], dragging: "control", stride: path[i] - path[i - 1] };
      cache.want([path[i]]);
    }
    wait(SCREEN_FRAME_MS);
    seen.push(shown);
  }
  return seen;
};

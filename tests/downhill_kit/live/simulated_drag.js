// A drag of one slider with no browser: the real supply of frames, a model of the kernel and its
// link, and a clock of our own. supply.js is joined above this file.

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
  let hands = null;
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

  const line = { send, state: () => "idle", hands: () => hands };
  const supply = frameSupply(spec, { paint, say() {} }, line);

  function wait(ms) {
    const end = now + ms;
    while (answers[0]?.due <= end) {
      const { due, message } = answers.shift();
      now = due;
      supply.receive(message);
    }
    now = end;
  }

  supply.want([path[0]]);
  wait(1000);
  const seen = [];
  for (let i = 1; i < path.length + restFrames; i++) {
    if (i < path.length) {
      hands = { expected: [], held: [0], dragging: "control", stride: path[i] - path[i - 1] };
      supply.want([path[i]]);
    }
    wait(SCREEN_FRAME_MS);
    seen.push(shown);
  }
  return seen;
};

// The view in a notebook: it listens to the ipywidgets controls, keeps frames, and asks the kernel
// for those that it lacks: the present one first, then the ones likely to be wanted next.

const KEPT = 800; // frames; more than likely() ever lists, or drawing ahead would never end
const BATCH_MS = 12; // the kernel time that one request may take, so that cells never wait long
const PATIENCE_MS = 250; // how long a picture may trail the controls before the lab says so
const OWN_KEYS = /^(Arrow|Page|Home|End|Enter|Delete|Backspace| )/;

const round = (_, value) => (typeof value === "number" ? +value.toPrecision(9) + 0 : value);
const keyOf = (states) => JSON.stringify(states, round);

// The states that the learner may reach next, the likeliest first.
function* likely(spec, states, held) {
  const shifted = (from, i, by) => {
    const { stops } = spec.controls[i];
    const stop = stops[nearest(stops, states[i]) + by];
    return from && stop !== undefined ? from.with(i, stop) : null;
  };
  function* along(controls, from, to) {
    for (let by = from; by <= to; by++)
      for (const i of controls) yield* [shifted(states, i, by), shifted(states, i, -by)];
  }
  yield* along(held, 1, held.length === 1 ? 25 : 2);
  if (held.length === 2)
    for (const a of [1, -1, 2, -2, 0])
      for (const b of [1, -1, 2, -2, 0]) yield shifted(shifted(states, held[0], a), held[1], b);
  for (const [, changes] of spec.presets)
    if (!Object.values(changes).includes(null)) yield presetStates(spec, changes);
  if (held.length === 1) yield* along(held, 26, 220);
  yield* along([...states.keys()], 1, 3);
}

// The ipywidgets slider has no name or readable value for a screen reader, so give it them.
function announce(root, { id, label, texts }, state) {
  const handle = root?.querySelector(`.lab-control-${id} [role=slider]`);
  handle?.setAttribute("aria-label", label);
  if (texts.length) handle?.setAttribute("aria-valuetext", texts[state]);
}

async function render({ model, el }) {
  const spec = model.get("spec");
  const widgets = await Promise.all(spec.controls.map(({ id }) => model.widget_manager.get_model(id)));
  const kernel = model.widget_manager.kernel;
  const index = (name) => spec.controls.findIndex((control) => control.name === name);
  const cache = new Map([[keyOf(presetStates(spec, {})), spec.frame]]);
  const flights = new Map(); // requests not yet answered
  const prefix = Math.random(); // Two views of one lab hear each other's answers.
  let [wanted, held, root, watch] = [null, [0], null, null];
  let [moves, shownMove, sent, waitingSince] = [0, 0, 0, 0];
  let [frameMs, tripMs] = [BATCH_MS / 2, Infinity];

  const view = mount(el, spec, {
    get: (name) => widgets[index(name)].get(spec.controls[index(name)].trait),
    set(name, state) {
      widgets[index(name)].set(spec.controls[index(name)].trait, state);
      if (!trouble()) widgets[index(name)].save_changes();
    },
    hold(...names) {
      held = names.map(index);
      ask();
    },
    want(states) {
      [wanted, moves] = [states, moves + 1];
      show();
      ask();
      spec.controls.forEach((control, i) => announce(root, control, states[i]));
    },
  });

  function trouble() {
    if (!widgets[0].comm_live || kernel?.isDisposed || kernel?.status === "dead")
      return "The kernel has stopped or restarted. Run the cells above and this one again.";
    if (kernel && kernel.connectionStatus !== "connected")
      return "The connection to the kernel is lost. The lab will go on when it is back.";
    return "";
  }

  function show() {
    const frame = cache.get(keyOf(wanted));
    view.paint(frame, Boolean(frame));
    if (frame) [shownMove, waitingSince] = [moves, 0];
    else waitingSince ||= performance.now();
    report();
  }

  function report() {
    const waited = waitingSince && performance.now() - waitingSince;
    const late = waited > PATIENCE_MS || Boolean(waitingSince && trouble());
    const why = trouble() || (late ? "Waiting for the kernel, which is busy." : "");
    view.say(late ? `${why} This picture is for earlier settings.` : why, late);
    clearTimeout(watch);
    if (waitingSince) watch = setTimeout(report, PATIENCE_MS / 2);
    // An idle kernel that has not answered never will: the request or its answer was lost.
    const lost = ([id, { time }]) => performance.now() - time > 2000 && flights.delete(id);
    if (late && kernel?.status === "idle" && [...flights].filter(lost).length) ask();
  }

  function send(states, move) {
    const id = `${prefix}:${sent++}`;
    flights.set(id, { keys: states.map(keyOf), move, time: performance.now() });
    model.send({ id, states });
  }

  function ask() {
    if (!wanted || trouble()) return;
    // A distant kernel needs several requests on their way at once to be kept at work.
    const depth = tripMs < Infinity ? clamp(Math.round(tripMs / 25), 1, 4) : 1;
    const asked = new Set([...flights.values()].flatMap(({ keys }) => keys));
    const lacking = (states) => {
      const key = keyOf(states);
      return !cache.has(key) && !asked.has(key) && asked.add(key);
    };
    const urgent = [...flights.values()].filter(({ move }) => move).length;
    if (urgent <= 2 * depth - 1 && lacking(wanted)) send([wanted], moves);
    if (frameMs > 100 || !root?.matches(":hover, :focus-within")) return;
    const size = clamp(Math.round(BATCH_MS / frameMs), 1, 8);
    const batch = [];
    for (const states of likely(spec, wanted, held)) {
      if (flights.size >= depth) return;
      if (states && lacking(states) && batch.push(states) === size) send(batch.splice(0), 0);
    }
    if (batch.length) send(batch, 0);
  }

  function receive({ id, frames, ms, forget }) {
    const flight = flights.get(id);
    if (forget) [cache, flights].forEach((map) => map.clear());
    else if (!flight) return;
    else {
      flights.delete(id);
      frameMs = (frameMs + ms / frames.length) / 2;
      tripMs = Math.min(1.1 * tripMs, performance.now() - flight.time - ms);
      flight.keys.forEach((key, i) => cache.set(key, frames[i]));
      for (const key of cache.keys()) if (cache.size <= KEPT || !cache.delete(key)) break;
      // In a fast drag, a frame that trails the pointer is better than none, if it is the newest.
      if (flight.move > shownMove && !cache.has(keyOf(wanted))) {
        [shownMove, waitingSince] = [flight.move, performance.now()];
        view.paint(frames[0], false);
      }
    }
    show();
    ask();
  }

  // The controls are beside this view, in a box that it has yet to join.
  const joined = new ResizeObserver(() => {
    if (!(root = el.closest(".lab"))) return;
    joined.disconnect();
    const notice = ({ target }) => {
      const i = spec.controls.findIndex(({ id }) => target.closest(`.lab-control-${id}`));
      if (i >= 0) held = [i];
      ask();
    };
    for (const type of ["pointerover", "focusin"]) root.addEventListener(type, notice);
    root.addEventListener("keydown", (event) => {
      const plain = !(event.shiftKey || event.ctrlKey || event.metaKey || event.altKey);
      if (plain && OWN_KEYS.test(event.key)) event.stopPropagation(); // not the notebook's shortcuts
    });
    view.changed();
  });
  joined.observe(el);

  const retry = () => (report(), ask());
  widgets.forEach((widget, i) => widget.on(`change:${spec.controls[i].trait}`, view.changed, view));
  widgets[0].on("comm_live_update", retry, view);
  kernel?.connectionStatusChanged.connect(retry);
  model.on("msg:custom", receive);
  view.changed();
  return () => {
    for (const widget of widgets) widget.off(null, null, view);
    kernel?.connectionStatusChanged.disconnect(retry);
    joined.disconnect();
    view.stop();
    clearTimeout(watch);
    cache.clear();
  };
}

export default { render };

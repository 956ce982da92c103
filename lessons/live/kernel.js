// The view in a notebook: it listens to the ipywidgets controls, keeps frames, and asks the kernel
// for those that it lacks: the present one first, then the ones likely to be wanted next.

const KEPT = 800; // frames; more than likely() ever lists, or drawing ahead would never end
const BATCH_MS = 12; // the kernel time that one request may take, so that cells never wait long
const PATIENCE_MS = 250; // how long a picture may trail the controls before the lab says so
const PAUSE_MS = 120; // how long the controls must stay still before less urgent work is done

const round = (_, value) => (typeof value === "number" ? +value.toPrecision(9) + 0 : value);
const keyOf = (states) => JSON.stringify(states, round);

// The states that the learner may reach next, the likeliest first. Most would be passed by before
// they arrived if the controls were moving, so those wait for a pause.
function* likely(spec, states, held, moving, aim) {
  const places = spec.controls.map(({ stops }, i) => nearest(stops, states[i]));
  const shifted = (from, i, by) => {
    const stop = spec.controls[i].stops[places[i] + by];
    return from && stop !== undefined ? from.with(i, stop) : null;
  };
  function* along(controls, from, to) {
    for (let by = from; by <= to; by++)
      for (const i of controls) yield* [shifted(states, i, by), shifted(states, i, -by)];
  }
  if (aim !== null) for (const by of [0, 1, -1]) yield shifted(states, held[0], aim + by - places[held[0]]);
  if (held.length === 1) yield* along(held, 1, 25);
  if (moving) return;
  if (held.length === 2)
    for (const a of [0, 1, -1])
      for (const b of [0, 1, -1]) yield shifted(shifted(states, held[0], a), held[1], b);
  for (const [, changes] of spec.presets)
    if (!Object.values(changes).includes(null)) yield presetStates(spec, changes);
  yield* along([...states.keys()], 1, 1);
  if (held.length === 1) yield* along(held, 26, 220);
}

// Keys pressed in a lab are not the notebook's shortcuts, but for those that leave, run or save.
function keepKey(event) {
  const { key, shiftKey, ctrlKey, metaKey, altKey, target } = event;
  if (key === "Enter" && target.isContentEditable) event.preventDefault(), target.blur();
  if (!(key === "Escape" || (key === "Enter" && shiftKey) || ctrlKey || metaKey || altKey)) event.stopPropagation();
}

// A click on a slider's track would focus the cell, and so leave the arrow keys to the notebook.
function focusSlider(event) {
  const handle = event.target.closest(".noUi-target")?.querySelector("[role=slider]");
  if (handle) event.preventDefault(), handle.focus({ preventScroll: true });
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
  const cache = new Map(spec.sealed ? [[keyOf(presetStates(spec, {})), spec.frame]] : []);
  const moved = new Set(); // controls whose values the kernel has yet to hear
  const flights = new Map(); // requests not yet answered
  const prefix = Math.random(); // Two views of one lab hear each other's answers.
  let [wanted, held, root, watch, moving, painting] = [null, [0], null, null, null, null];
  let [moves, shownMove, sent, waitingSince] = [0, 0, 0, 0];
  let aim = null; // the stop under the pointer, where a click on a slider's track would go
  let [frameMs, tripMs] = [BATCH_MS / 2, Infinity];

  const view = mount(el, spec, {
    get: (name) => widgets[index(name)].get(spec.controls[index(name)].trait),
    set(name, state) {
      widgets[index(name)].set(spec.controls[index(name)].trait, state);
      moved.add(index(name));
    },
    hold(...names) {
      [held, aim] = [names.map(index), null];
      ask();
    },
    want(states) {
      clearTimeout(moving);
      [wanted, moves, moving] = [states, moves + 1, setTimeout(pause, PAUSE_MS)];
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

  // Frames do not need the kernel's copies of the values, and sending each would hold frames up.
  function save() {
    if (trouble()) return;
    for (const i of moved) widgets[i].save(widgets[i].pick(spec.controls[i].trait), { patch: true });
    moved.clear();
  }

  function pause() {
    moving = null;
    save();
    report();
    ask();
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
    model.send({ id, lab_states: states }); // The server extension knows a request by this name.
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
    const slow = frameMs > 100; // a learner's function, which must not build up a queue
    if (urgent <= (slow ? 0 : 2 * depth) && lacking(wanted)) send([wanted], moves);
    if (slow || !root?.matches(":hover, :focus-within")) return;
    // A nearby kernel shares the processor with the browser, so let a missed frame be painted first.
    if (depth === 1 && (waitingSince || painting)) return;
    const size = clamp(Math.round((depth === 1 ? BATCH_MS / 2 : BATCH_MS) / frameMs), 1, 8);
    const batch = [];
    for (const states of likely(spec, wanted, held, moving, aim)) {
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
      if (flight.keys.includes(keyOf(wanted)) && !painting)
        painting = requestAnimationFrame(() => setTimeout(() => ((painting = null), ask())));
    }
    show();
    ask();
  }

  const controlAt = (target) => spec.controls.findIndex(({ id }) => target.closest(`.lab-control-${id}`));

  // ipywidgets lets one type over the number beside a slider of listed values, and then ignores it.
  function readTyped({ target }) {
    const i = target.isContentEditable ? controlAt(target) : -1;
    if (!spec.controls[i]?.texts.length) return;
    const { texts, numbers } = spec.controls[i];
    const typed = parseFloat(target.textContent.replace("−", "-").replaceAll(",", ""));
    if (numbers.length && Number.isFinite(typed) && target.textContent !== texts[wanted[i]]) {
      widgets[i].set("index", nearest(numbers, typed));
      moved.add(i);
    }
    target.textContent = texts[widgets[i].get("index")];
  }

  // The controls are beside this view, in a box that it has yet to join.
  const joined = new ResizeObserver(() => {
    if (!(root = el.closest(".lab"))) return;
    joined.disconnect();
    const notice = ({ type, target, clientX, buttons }) => {
      if (type === "pointermove" && (buttons || !target.closest(".noUi-base"))) return void (aim = null);
      const i = controlAt(target);
      const track = type === "pointermove" && target.closest(".noUi-base").getBoundingClientRect();
      const share = track && (Math.floor(clientX) - track.left) / track.width; // Clicks are in whole pixels.
      aim = track ? Math.round(share * (spec.controls[i].stops.length - 1)) : null;
      if (i >= 0) held = [i];
      ask();
    };
    for (const type of ["pointerover", "pointermove", "focusin"]) root.addEventListener(type, notice);
    root.addEventListener("keydown", keepKey);
    root.addEventListener("mousedown", focusSlider, true);
    root.addEventListener("focusout", readTyped);
    // The next cell may read a value.
    root.addEventListener("focusout", ({ relatedTarget }) => root.contains(relatedTarget) || save());
    view.changed();
  });
  joined.observe(el);

  // Whatever was on its way is lost, and ipywidgets is about to set the controls to the kernel's
  // values. So send ours first, past its queue, which still waits for answers that will never come.
  function retry() {
    flights.clear();
    widgets.forEach((widget, i) => moved.add(i) && Object.assign(widget, { _pending_msgs: 0, _msg_buffer: null }));
    pause();
  }

  widgets.forEach((widget, i) => {
    widget.on(`change:${spec.controls[i].trait}`, view.changed, view);
    widget.save_changes = () => moved.add(i);
  });
  widgets[0].on("comm_live_update", retry, view);
  kernel?.connectionStatusChanged.connect(retry);
  model.on("msg:custom", receive);
  view.paint(spec.frame, false);
  view.changed();
  return () => {
    for (const widget of widgets) delete widget.off(null, null, view).save_changes;
    kernel?.connectionStatusChanged.disconnect(retry);
    joined.disconnect();
    view.stop();
    [watch, moving].forEach(clearTimeout);
    cache.clear();
  };
}

export default { render };

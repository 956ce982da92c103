// Times input to paint inside the page, in the same way for a lab and for each of its peers.
// `selector` names what changes last when the picture is redrawn.
(selector) => {
  window.watch?.stop();
  const paints = [];
  let [input, missed, waiting] = [0, false, () => {}];
  const busy = () => Boolean(document.querySelector('[data-lab][aria-busy="true"]'));

  // A ResizeObserver runs just before the browser paints, and a message sent from it just after.
  const marker = document.body.appendChild(document.createElement("div"));
  marker.style.cssText = "position: fixed; contain: strict; width: 1px; height: 1px";
  const { port1, port2 } = new MessageChannel();
  let due = false;
  const frames = new ResizeObserver(() => due && ((due = false), port2.postMessage(busy())));
  frames.observe(marker);
  port1.onmessage = ({ data: stale }) => (paints.push({ time: performance.now(), stale }), waiting());
  const changed = () => {
    if (!due) marker.style.width = marker.style.width === "1px" ? "2px" : "1px";
    due = true;
  };

  const changes = new MutationObserver((records) => {
    missed ||= busy();
    const concerns = ({ target, addedNodes }) =>
      target.closest(selector) || [...addedNodes].some((node) => node.querySelector?.(selector));
    if (!selector.endsWith("img") && records.some(concerns)) changed(); // An image must load first.
  });
  changes.observe(document.body, { subtree: true, childList: true, attributeFilter: ["d", "aria-busy"] });
  const { drawImage } = CanvasRenderingContext2D.prototype;
  CanvasRenderingContext2D.prototype.drawImage = function (...parts) {
    drawImage.apply(this, parts);
    if (selector === "canvas") changed();
  };
  const stopped = new AbortController();
  const on = (type, act) => window.addEventListener(type, act, { capture: true, signal: stopped.signal });
  document.addEventListener("load", ({ target }) => target.matches(selector) && changed(), {
    capture: true,
    signal: stopped.signal,
  });
  const begin = (event) => ([input, missed] = [event.timeStamp, false]);
  on("keydown", begin);
  on("pointerdown", begin);
  on("pointermove", (event) => event.buttons && begin(event));

  window.watch = {
    // Milliseconds from the last input to its picture, and whether the kernel was needed.
    // Null if the picture did not change.
    latency: (patience) =>
      new Promise((resolve) => {
        setTimeout(() => resolve(null), patience);
        (waiting = () => {
          const paint = paints.find(({ time, stale }) => time > input && !stale);
          if (paint) resolve([paint.time - input, missed]);
        })();
      }),
    rate: (since) => (1000 * paints.filter(({ time }) => time > since).length) / (performance.now() - since),
    stop() {
      for (const observer of [frames, changes]) observer.disconnect();
      stopped.abort();
      marker.remove();
      CanvasRenderingContext2D.prototype.drawImage = drawImage;
    },
  };
}

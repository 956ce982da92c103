// Hides a widget's fallback for as long as the widget has its kernel. See showing.py.

import { whenInPage } from "./dom.js";
import { findModel, hideFallbacks, onKernelGone } from "./host.js";

async function render({ model, el, host }) {
  const box = await findModel(model.get("box_id"), { model, host });
  let showAgain = null;
  const stopWaiting = whenInPage(el, () => {
    showAgain = hideFallbacks(el);
    if (!showAgain) box.send({ erase: false });
  });
  // VS Code ignores output that answers a message sent while the cell ran. The kernel replies to
  // the first message when the cell has ended, and it is the second that erases.
  box.on("msg:custom", () => box.send({ erase: true }));

  function stop() {
    stopWaiting();
    showAgain?.();
  }
  onKernelGone(model, el, stop);
  return stop;
}

export default { render };

// It runs only beside a live widget, and then has that widget's fallback give way.

import { whenInPage } from "./dom.js";
import { hideFallbacks } from "./host.js";

function render({ model, el }) {
  let showAgain = null;
  const stopWaiting = whenInPage(el, () => {
    showAgain = hideFallbacks(el);
    if (!showAgain) model.send({ erase: false });
  });
  // VS Code ignores output that answers a message sent while the cell ran. The kernel replies to
  // the first message when the cell has ended, and it is the second that erases.
  model.on("msg:custom", () => model.send({ erase: true }));
  return () => {
    stopWaiting();
    showAgain?.();
  };
}

export default { render };

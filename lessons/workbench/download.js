// A button that asks the kernel for a file, and hands the answer to the browser as a download.

import { download } from "../../downhill_kit/live/dom.js";
import { findModel } from "../../downhill_kit/live/host.js";

const KEEP_LINK_MS = 60_000; // A browser may still be reading the link after the click.

function downloadTable(name, bytes) {
  const address = URL.createObjectURL(new Blob([bytes], { type: "text/csv" }));
  download(name, address);
  setTimeout(() => URL.revokeObjectURL(address), KEEP_LINK_MS);
}

async function render({ model, el, host }) {
  const channel = await findModel(model.get("channel_id"), { model, host });
  const button = document.createElement("button");
  button.className = "jupyter-widgets jupyter-button widget-button";
  button.textContent = "Download";
  el.append(button);

  // Every view of the widget hears the answer, and only the one that asked should act on it.
  const asker = String(Math.random());
  const receive = (answer, buffers) => {
    if (answer.asker === asker) downloadTable(answer.name, buffers[0]);
  };
  button.addEventListener("click", () => channel.send({ asker }));
  channel.on("msg:custom", receive);
  return () => channel.off("msg:custom", receive);
}

export default { render };

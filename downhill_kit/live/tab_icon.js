// JupyterLab swaps the tab's icon whenever the kernel is busy, which is once for each frame. That
// flickers, and costs the browser as much as the picture does. The status bar still says "Busy".

const UNUSED_BUSY_ICON = "link.busy.favicon:not([rel=icon])";
const REST_MS = 300;

let busyIcon = null;
let timer = null;

// JupyterLab finds the busy icon by its class, so this takes the class away until the calls stop.
export function keepTabIconStill() {
  busyIcon ??= document.querySelector(UNUSED_BUSY_ICON);
  busyIcon?.classList.remove("busy");
  clearTimeout(timer);
  timer = setTimeout(() => {
    busyIcon?.classList.add("busy");
    busyIcon = null;
  }, REST_MS);
}

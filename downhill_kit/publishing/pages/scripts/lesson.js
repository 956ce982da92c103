// What a lesson's page does when it has loaded.

import { startLab } from "./lab.js";

// Whatever scrolls sideways must be within the keyboard's reach.
const sizes = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    if (target.scrollWidth > target.clientWidth) target.tabIndex = 0;
  }
});
for (const block of document.querySelectorAll(".prose, .output")) sizes.observe(block);

for (const root of document.querySelectorAll("[data-frames]")) await startLab(root);

// A message that stays in a corner of the page until it is closed.

import { button, element } from "./dom.js";

// `actions` are buttons and links. A new notice replaces the last.
export function showNotice(words, actions = [], closing = "Close") {
  document.querySelector(".downhill-notice")?.remove();
  const notice = element(
    "div",
    { class: "downhill-notice", role: "alert" },
    element("p", {}, words),
    ...actions,
    button(closing, () => notice.remove()),
  );
  document.body.append(notice);
}

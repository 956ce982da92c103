// The end of a lesson, which offers the next one.

import { element } from "./dom.js";
import { linkTo } from "./links.js";
import { neighbours } from "./order.js";
import { nextOnShortPath } from "./progress.js";

// The text has links of its own to its neighbours, for readers who lack the extension.
const SIGNPOST = /^(Before|Next|Next on the short path): /;

export function addEnding(notebook) {
  const ending = element("nav", {
    class: "downhill-ending",
    "aria-label": "What comes next",
    "data-lm-suppress-shortcuts": "true",
  });
  // The notebook would hand the focus back to its active cell.
  for (const type of ["mousedown", "focusin"]) {
    ending.addEventListener(type, (event) => event.stopPropagation());
  }
  notebook.viewportNode.parentNode.after(ending);
  return ending;
}

export function fillEnding(ending, { lessons, current }, go) {
  const card = (lesson, words) =>
    linkTo(lesson.path, go, {}, element("span", {}, words), element("strong", {}, lesson.title));
  const onPath = nextOnShortPath(lessons, current);
  const { next } = neighbours(lessons, current);
  ending.replaceChildren();
  if (onPath) ending.append(card(onPath, "Next on the short path"));
  if (next && next !== onPath) ending.append(card(next, onPath ? "Or go on in order" : "Next"));
}

// Marks them in the first and the last text, whenever that is rendered. lesson.css hides them.
export function markSignposts(notebook) {
  const texts = notebook.widgets.filter((cell) => cell.model.type === "markdown");
  for (
    const { renderer } of new Set([...texts.slice(0, 1), ...texts.slice(-1)])
  ) {
    const mark = () => {
      for (
        const paragraph of renderer.node.querySelectorAll(":scope > p:has(> a)")
      ) {
        paragraph.classList.toggle("downhill-signpost", SIGNPOST.test(paragraph.textContent));
      }
    };
    new MutationObserver(mark).observe(renderer.node, { childList: true });
    mark();
  }
}

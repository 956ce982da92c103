// What the course adds to jupyterlab-slideshow. docs/slides.md says what a presenter sees.

import { isLesson } from "./course.js";
import { PathExt, Widget } from "./jupyter.js";

// Sizes of text to try, as percentages of the screen's height. At 720 px they are 23 to 16 px.
const TEXT_SIZES = [3.2, 3.0, 2.8, 2.6, 2.4, 2.25];
const FOLLOW_LINK = "rendermime:handle-local-link";
const IMPORT = /^\s*(from|import) lessons\b/m;

function presenting() {
  return document.body.dataset.jpDeckMode === "presenting";
}

/** A lesson does, and so does a teacher's own notebook that imports `lessons`. */
function belongsToTheCourse({ context, model }) {
  if (!model?.cells) return false;
  return [...model.cells].some((cell) => IMPORT.test(cell.sharedModel.getSource())) ||
    isLesson(PathExt.basename(context.path), model.toJSON());
}

/** By its text, since an editor keeps the width of its longest line for a while after a change. */
function isCutOff(line) {
  const text = new Range();
  text.selectNodeContents(line);
  const frame = line.closest(".cm-scroller, pre");
  const padding = 2 * parseFloat(getComputedStyle(line).paddingLeft);
  return text.getBoundingClientRect().width + padding > frame.clientWidth;
}

function showsAllItsCode(slide) {
  const code = slide.querySelectorAll(".jp-deck-mod-onscreen :is(.cm-line, .highlight pre)");
  return ![...code].filter((line) => line.checkVisibility()).some(isCutOff);
}

/** Use the largest text at which the whole slide shows. If none will do, the slide scrolls. */
function fitSlide(panel) {
  if (!panel?.hasClass("jp-Deck") || !belongsToTheCourse(panel)) return;
  panel.addClass("downhill-slides");
  const slide = panel.content.viewportNode;
  for (const size of TEXT_SIZES) {
    slide.style.setProperty("--slide-text", `${size}vh`);
    if (slide.offsetHeight <= window.innerHeight && showsAllItsCode(slide)) return;
  }
}

function keepSlidesFitted(shell) {
  // A frame later, since an observer may not resize the thing that it is observing.
  const observer = new ResizeObserver(() => {
    requestAnimationFrame(() => fitSlide(shell.currentWidget));
  });
  function observeCurrentNotebook() {
    observer.disconnect();
    const cells = shell.currentWidget?.content?.viewportNode;
    if (cells) observer.observe(cells);
  }
  shell.currentChanged?.connect(observeCurrentNotebook);
  observeCurrentNotebook();
}

/** A double-click opens a cell's source, and a question's source holds every answer. */
function keepAnswersHidden() {
  function ignoreSecondClick(event) {
    if (event.detail < 2) return;
    const text = event.target.closest(".jp-MarkdownCell.jp-mod-rendered");
    if (text && event.target.closest(".downhill-lesson details, .jp-Deck.downhill-slides")) {
      event.preventDefault(); // or it would select a word, and shut the answer just opened
      event.stopPropagation();
    }
  }
  for (const type of ["mousedown", "click", "dblclick"]) {
    // The window's capture phase comes before any of JupyterLab's listeners.
    window.addEventListener(type, ignoreSecondClick, { capture: true });
  }
}

/** A notebook reopens at its selected cell, and after Run All that is the last one. */
function followLinksToTheFirstSlide(app) {
  app.commands.commandExecuted.connect(async (_, { id, args, result }) => {
    const namesAHeading = Boolean(args.id);
    if (id !== FOLLOW_LINK || namesAHeading || !presenting()) return;
    await result;
    const documents = [...app.shell.widgets("main")];
    const opened = documents.find((widget) => widget.context?.path === args.path);
    if (!opened) return;
    await opened.context.ready;
    if (belongsToTheCourse(opened)) opened.content.activeCellIndex = 0;
  });
}

/**
 * JupyterLab hides a tab with an inline style, which the slide show wipes as it leaves a notebook.
 * That notebook would then lie over the next. In the Display mode, a class hides it.
 */
function keepOtherTabsHidden(shell) {
  shell.currentChanged?.connect(() => {
    if (!presenting()) return;
    for (const widget of shell.widgets("main")) widget.hiddenMode = Widget.HiddenMode.Display;
  });
}

export function setUpSlides(app) {
  keepOtherTabsHidden(app.shell);
  keepSlidesFitted(app.shell);
  keepAnswersHidden();
  followLinksToTheFirstSlide(app);
}

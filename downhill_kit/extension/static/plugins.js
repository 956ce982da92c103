// The extension's two plugins. docs/browser.md describes them from the learner's side.

import { setUpDocument, setUpPage } from "./browser/page.js";
import { isLesson } from "./course.js";
import { addStyleSheet } from "./dom.js";
import { inBrowser } from "./host.js";
import { INotebookCellExecutor, PathExt, runCell } from "./jupyter.js";
import { setUpLesson } from "./lesson.js";
import { pointLinksAtNotebooks } from "./links.js";
import { answerStillTaps } from "./menus.js";
import { setUpSlides } from "./slides.js";
import { editAnswersOnDoubleClick } from "./written_answers.js";

const STYLE_SHEETS = ["course.css", "lesson.css", "bar.css", "slides.css"];

const runners = new Map(); // each open notebook's panel → the promise of its Runner, or of null

// Every way of running a cell comes through this: Run, Shift+Enter, and the menus.
const executor = {
  id: "downhill:cell-executor",
  provides: INotebookCellExecutor,
  activate: () => ({
    async runCell(options) {
      const panel = [...runners.keys()].find(({ content }) =>
        content.widgets.includes(options.cell)
      );
      const runner = await runners.get(panel);
      const isCode = options.cell.model.type === "code";
      return runner && isCode ? runner.runAsked(options) : runCell(options);
    },
  }),
};

// Gives a Runner if the notebook is a lesson.
async function attend(app, panel, stylesLoaded) {
  const { context } = panel;
  const opensALesson = () => isLesson(PathExt.basename(context.path), context.model.toJSON());
  pointLinksAtNotebooks(context.urlResolver, () => inBrowser || opensALesson());
  await Promise.all([context.ready, stylesLoaded]);
  if (panel.isDisposed) return null;
  editAnswersOnDoubleClick(panel.content);
  const asLesson = opensALesson();
  const autosave = inBrowser ? setUpDocument(app, panel, asLesson) : null;
  return asLesson ? setUpLesson(app, panel, autosave) : null;
}

const course = {
  id: "downhill:course",
  autoStart: true,
  activate(app) {
    const stylesLoaded = Promise.all(STYLE_SHEETS.map(addStyleSheet));
    app.docRegistry.addWidgetExtension("Notebook", {
      createNew(panel) {
        runners.set(panel, attend(app, panel, stylesLoaded));
        panel.disposed.connect(() => runners.delete(panel));
      },
    });
    answerStillTaps();
    setUpSlides(app);
    if (inBrowser) setUpPage(app);
  },
};

export default [executor, course];

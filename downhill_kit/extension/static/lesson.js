// Setting up one open lesson.

import { addCourseBar } from "./bar.js";
import { addRunButtons } from "./cells.js";
import { markSignposts } from "./ending.js";
import { inBrowser, oneDocumentPerPage } from "./host.js";
import { followLinksInThisTab, moveOn } from "./links.js";
import { exercisesOf } from "./progress.js";
import { Runner } from "./runner.js";
import { keepPlace, land } from "./scrolling.js";
import { onInterrupt, restartIfStuck } from "./stopping.js";

// A kernel writes its name and version into the notebook, which Jupyter would count as an edit.
function ignoreKernelsMetadata(model) {
  const cellsNow = () => JSON.stringify(model.toJSON().cells);
  const asOpened = cellsNow();
  model.metadataChanged.connect((_, { key }) => {
    if (key !== "kernelspec" && key !== "language_info") return;
    queueMicrotask(() => {
      if (cellsNow() === asOpened) model.dirty = false;
    });
  });
}

// Progress is read from the saved notebook, so a new result is saved at once.
function saveVerdicts(model, runner, save) {
  const resultsNow = () => JSON.stringify(exercisesOf(model.toJSON()));
  let saved = resultsNow();
  runner.cellEnded.connect(() => {
    const results = resultsNow();
    if (results !== saved) save();
    saved = results;
  });
}

function stopper(app, panel, runner) {
  const session = panel.sessionContext;
  // In the browser a restart is quick, and the lesson then runs itself again, so there is no asking.
  const restart = restartIfStuck(
    session,
    () => (inBrowser ? session.restartKernel() : app.commands.execute("notebook:restart-kernel")),
  );
  function stop() {
    runner.cancel();
    restart();
  }
  onInterrupt(app, panel, stop);
  return inBrowser ? stop : () => app.commands.execute("notebook:interrupt-kernel");
}

// `autosave` is from browser/saving.js, in the in-browser course. Gives the lesson's Runner.
export function setUpLesson(app, panel, autosave) {
  const { context, content: notebook } = panel;
  const runner = new Runner(panel);

  async function save() {
    if (inBrowser) await autosave.flush();
    else if (context.model.dirty && context.canSave) await context.save();
  }

  function startAfresh() {
    runner.forget();
    if (inBrowser) runner.start();
  }

  const lesson = {
    panel,
    runner,
    save,
    contents: app.serviceManager.contents,
    stop: stopper(app, panel, runner),
    go: (path, fragment) => moveOn(app, panel, save, path, fragment),
    reload: () => (inBrowser ? autosave.revert() : context.revert().then(startAfresh)),
  };

  panel.addClass("downhill-lesson");
  addCourseBar(app, lesson);
  addRunButtons(app, panel, runner);
  markSignposts(notebook);
  const noteThePlace = keepPlace(notebook);
  if (oneDocumentPerPage) {
    followLinksInThisTab(notebook, lesson.go);
    const goToFragment = () => location.hash && land(notebook, location.hash, noteThePlace);
    panel.revealed.then(goToFragment);
    addEventListener("hashchange", goToFragment);
  }

  if (inBrowser) {
    document.body.classList.add("downhill-page");
    panel.toolbar.hide();
    app.shell.top.hide();
    saveVerdicts(context.model, runner, autosave.saveNow);
    autosave.reverted.connect(startAfresh);
    // Python runs in the browser's sandbox, so it is safe to start unasked. A restart signals too.
    panel.sessionContext.kernelChanged.connect((_, { newValue: kernel }) => {
      if (kernel) runner.start();
    });
    runner.start();
  } else {
    ignoreKernelsMetadata(context.model);
    saveVerdicts(context.model, runner, save);
  }
  return runner;
}

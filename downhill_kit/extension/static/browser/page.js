// What every page of the in-browser course needs, whether or not it shows a lesson.

import { onInterrupt, restartIfStuck } from "../stopping.js";
import { offerCorrection } from "./editions.js";
import { guardUploads } from "./file_list.js";
import { readAsAServerDoes } from "./reading.js";
import { keepSaved } from "./saving.js";

// publishing/lite/page.js covers a notebook's page until it is fit to be seen.
function uncoverWhenOpen({ currentWidget: panel }) {
  panel?.revealed?.then(() => window.loadingScreen?.remove());
  panel?.disposed.connect(() => window.loadingScreen?.fail());
}

export function setUpPage(app) {
  const { contents } = app.serviceManager;
  readAsAServerDoes(contents);
  guardUploads(contents);
  app.shell.currentChanged.connect(uncoverWhenOpen);
  app.docRegistry.addWidgetExtension("Editor", {
    createNew: (_, context) => void context.ready.then(() => keepSaved(context, contents)),
  });
}

// Gives the notebook's autosave.
export function setUpDocument(app, panel, isLesson) {
  const { contents } = app.serviceManager;
  const session = panel.sessionContext;
  const autosave = keepSaved(panel.context, contents);
  offerCorrection(contents, panel.context, autosave);
  if (isLesson) return autosave;

  const restart = () => app.commands.execute("notebook:restart-kernel");
  onInterrupt(app, panel, restartIfStuck(session, restart));
  session.kernelChanged.connect((_, { newValue: kernel }) => {
    kernel?.anyMessage.connect((_, { msg }) => {
      if (msg.header.msg_type === "execute_request") autosave.saveNow(); // It may never end.
    });
  });
  return autosave;
}

// A way out of a loop that never ends. On a plain static host a browser cannot interrupt Python,
// so there the only way is a restart.

const GRACE = 1500; // milliseconds in which the cell may still end by itself

// Gives a function that calls `restart` unless the kernel soon comes to rest. Calls to it that
// overlap count as one.
export function restartIfStuck(session, restart) {
  let stopping = false;
  return async () => {
    if (stopping || session.session?.kernel?.status !== "busy") return;
    stopping = true;
    let stuck = true;
    const heardFromKernel = () => (stuck = false);
    session.statusChanged.connect(heardFromKernel);
    await new Promise((resolve) => setTimeout(resolve, GRACE));
    session.statusChanged.disconnect(heardFromKernel);
    try {
      if (stuck) await restart();
    } finally {
      stopping = false;
    }
  };
}

// Jupyter's own ■ button, its menu item and its keys all run this command.
export function onInterrupt(app, panel, action) {
  app.commands.commandExecuted.connect((_, { id }) => {
    if (
      id === "notebook:interrupt-kernel" && app.shell.currentWidget === panel
    ) action();
  }, panel);
}

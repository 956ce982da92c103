// Jupyter loads an extension through `init` and `get`, which a bundler usually writes. Written out
// here, they let the other files be plain ES modules, with no build step.
{
  const PACKAGES = [
    "@jupyterlab/coreutils",
    "@jupyterlab/notebook",
    "@lumino/signaling",
    "@lumino/widgets",
  ];
  const plugins = new URL("plugins.js", document.currentScript.src);

  window._JUPYTERLAB ??= {};
  window._JUPYTERLAB.downhill = {
    packages: {}, // for jupyter.js

    init(sharedPackages) {
      this.sharedPackages = sharedPackages;
    },

    async get() {
      await Promise.all(PACKAGES.map(async (name) => {
        const [version] = Object.values(this.sharedPackages[name]);
        const load = await version.get();
        this.packages[name] = load();
      }));
      const module = await import(plugins);
      return () => ({ __esModule: true, default: module.default });
    },
  };
}

// All that the extension imports from Jupyter. entry.js has loaded it.

const { packages } = window._JUPYTERLAB.downhill;

export const { PageConfig, PathExt, URLExt } = packages["@jupyterlab/coreutils"];
export const { INotebookCellExecutor, runCell } = packages["@jupyterlab/notebook"];
export const { Signal } = packages["@lumino/signaling"];
export const { Widget } = packages["@lumino/widgets"];

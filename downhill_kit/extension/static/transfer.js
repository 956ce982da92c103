// The course bar's Download and Upload.

import { originalOf, readCourse } from "./course.js";
import { element } from "./dom.js";
import { PathExt } from "./jupyter.js";
import { linkTo } from "./links.js";
import { showNotice } from "./notices.js";
import { keepCopy, readNotebook } from "./uploads.js";

// What is on the screen, whether or not it has been saved.
export function download({ context }) {
  const text = JSON.stringify(context.model.toJSON(), null, 1);
  const href = URL.createObjectURL(new Blob([text], { type: "application/x-ipynb+json" }));
  element("a", { href, download: PathExt.basename(context.path) }).click();
}

// A lesson goes back to its own place, whatever its file has come to be called.
async function destination(contents, context, fileName, notebook) {
  const { lessons } = await readCourse(contents, context.path);
  const name = `${fileName.replace(/\.(ipynb|json|txt)/gi, "")}.ipynb`;
  const id = notebook.metadata.downhill?.id;
  const lesson = lessons.find((it) => it.file === name) ??
    lessons.find((it) => it.id === id) ??
    lessons.find((it) => it.file === originalOf(name));
  return PathExt.join(PathExt.dirname(context.path), lesson?.file ?? name);
}

export async function upload(lesson, file) {
  const { contents, go } = lesson;
  const { context } = lesson.panel;
  try {
    const notebook = await readNotebook(file);
    await lesson.save();
    const path = await destination(contents, context, file.name, notebook);
    const copy = await keepCopy(contents, path);
    await contents.save(path, { type: "notebook", format: "json", content: notebook });
    if (path === context.path) await lesson.reload();

    const kept = copy ? ` What was there is kept as ${PathExt.basename(copy)}.` : "";
    showNotice(`Uploaded ${PathExt.basename(path)}.${kept}`, [
      path !== context.path && linkTo(path, go, {}, "Open it"),
      copy && linkTo(copy, go, {}, "Open the earlier work"),
    ]);
  } catch (error) {
    showNotice(error.message);
  }
}

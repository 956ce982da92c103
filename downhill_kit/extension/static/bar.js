// The course bar, above a lesson.

import { describe, readCourse } from "./course.js";
import { button, element } from "./dom.js";
import { addEnding, fillEnding } from "./ending.js";
import { baseUrl, inBrowser, published } from "./host.js";
import { Widget } from "./jupyter.js";
import { fillLessonList, PROGRESS_WORDS } from "./lesson_list.js";
import { linkTo } from "./links.js";
import { neighbours } from "./order.js";
import { exercisesOf } from "./progress.js";
import { statusDisplay } from "./status.js";
import { download, upload } from "./transfer.js";

function arrow(neighbour, rel, word, go) {
  if (!neighbour) return element("span", { class: `downhill-${rel}` });
  const label = `${word}: ${neighbour.title}`;
  const attributes = {
    class: `downhill-${rel}`,
    rel,
    title: label,
    "aria-label": label,
  };
  return linkTo(neighbour.path, go, attributes);
}

function uploadButton(lesson) {
  const chooser = element("input", { type: "file", hidden: "" });
  chooser.addEventListener("change", async () => {
    if (chooser.files.length) await upload(lesson, chooser.files[0]);
    chooser.value = ""; // or the same file could not be chosen again
  });
  return [button("Upload", () => chooser.click()), chooser];
}

function showScore(badge, notebook) {
  const exercises = exercisesOf(notebook);
  const passed = exercises.filter((exercise) => exercise.passed).length;
  const isDone = passed > 0 && passed === exercises.length;
  badge.hidden = passed === 0;
  badge.textContent = isDone ? PROGRESS_WORDS.done : `${passed} of ${exercises.length} passed`;
}

// Jupyter names the browser's tab after the file, and does so again at each change.
function keepTabTitle(app, panel, title) {
  function correct() {
    if (app.shell.currentWidget === panel && document.title !== title) document.title = title;
  }
  const observer = new MutationObserver(correct);
  observer.observe(document.querySelector("title"), { childList: true });
  panel.disposed.connect(() => observer.disconnect());
  correct();
}

// Lumino gives a widget its min-height, and this bar's height depends on how its rows wrap.
function putAbove(panel, bar) {
  const widget = new Widget({ node: element("div", {}, bar) });
  panel.contentHeader.addWidget(widget);
  function fit() {
    widget.node.style.minHeight = `${bar.offsetHeight}px`;
    panel.contentHeader.fit();
  }
  new ResizeObserver(fit).observe(bar);
  fit();
}

export function addCourseBar(app, lesson) {
  const { panel, runner, contents, go } = lesson;
  const { context } = panel;
  const { name } = describe(context.path, context.model.toJSON());

  const bar = element("nav", { class: "downhill-bar", "aria-label": "Course" });
  const list = element("dialog", { class: "downhill-list", "aria-label": "All lessons" });
  const ending = addEnding(panel.content);
  const score = element("span", { class: "downhill-score" });
  const title = element("span", { class: "downhill-name" }, name);
  const place = element("div", { class: "downhill-place" }, title, score);

  async function readFolder() {
    const course = await readCourse(contents, context.path);
    const { previous, next } = neighbours(course.lessons, course.current);
    const arrows = [arrow(previous, "prev", "Previous", go), arrow(next, "next", "Next", go)];
    place.replaceChildren(title, score, ...arrows);
    // A primer has none, so the links in its text stay.
    panel.content.toggleClass("downhill-has-neighbours", Boolean(previous ?? next));
    fillEnding(ending, course, go);
    fillLessonList(list, course, go);
  }

  async function showList() {
    try {
      await lesson.save(); // Progress is read from what is saved.
      await readFolder();
    } finally {
      list.showModal();
    }
  }

  const home = inBrowser &&
    element("a", {
      class: "downhill-home",
      href: new URL("../index.html", baseUrl),
    }, published.title);
  bar.append(
    element("div", { class: "downhill-where" }, home, button("Lessons", showList), place),
    element(
      "div",
      { class: "downhill-tools" },
      statusDisplay(lesson, bar),
      button("Stop", lesson.stop, { class: "downhill-stop" }),
      button("Download", () => download(panel)),
      ...uploadButton(lesson),
    ),
    list,
  );
  list.addEventListener("click", ({ target }) => {
    if (target === list) list.close(); // on the backdrop
  });
  putAbove(panel, bar);
  keepTabTitle(app, panel, inBrowser ? `${name} · ${published.title}` : name);

  runner.cellEnded.connect(() => showScore(score, context.model.toJSON()));
  showScore(score, context.model.toJSON());
  readFolder();
}

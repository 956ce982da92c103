// The list of all lessons, with the learner's progress.

import { button, element } from "./dom.js";
import { baseUrl, inBrowser, published } from "./host.js";
import { PathExt } from "./jupyter.js";
import { linkTo } from "./links.js";
import { lessonToContinue, SHORT_PATH } from "./progress.js";

const FIRST_PARTS = [SHORT_PATH, "Primers"];
export const PROGRESS_WORDS = { new: "", started: "Started", done: "Done" };

function entry(lesson, isCurrent, go) {
  const link = linkTo(
    lesson.path,
    go,
    isCurrent ? { "aria-current": "page" } : {},
    element("span", { class: "downhill-number" }, lesson.number),
    element("span", {}, lesson.title),
    element("span", { class: "downhill-progress" }, PROGRESS_WORDS[lesson.progress]),
  );
  const stem = PathExt.basename(lesson.file, ".ipynb");
  return element("li", { "data-lesson": stem, "data-progress": lesson.progress }, link);
}

function section(heading, entries) {
  return entries.length > 0 &&
    element("section", {}, element("h3", {}, heading), element("ul", {}, ...entries));
}

export function fillLessonList(dialog, { lessons, current, others }, moveOn) {
  function go(path) {
    dialog.close();
    moveOn(path);
  }

  const parts = new Set([...FIRST_PARTS, ...lessons.map(({ part }) => part)]);
  const sections = [...parts].map((part) => {
    const members = lessons.filter((lesson) => lesson.part === part);
    return section(part, members.map((lesson) => entry(lesson, lesson === current, go)));
  });
  const otherEntries = others.map((path) =>
    element("li", {}, linkTo(path, go, {}, PathExt.basename(path, ".ipynb")))
  );
  const next = lessonToContinue(lessons);

  dialog.replaceChildren(element(
    "div",
    {},
    element(
      "header",
      {},
      element("h2", {}, published?.title ?? "Lessons"),
      next &&
        linkTo(next.path, go, { class: "strong" }, `Continue: ${next.title}`),
      button("Close", () => dialog.close()),
    ),
    element("nav", {}, ...sections, section("Your other notebooks", otherEntries)),
    inBrowser && element(
      "footer",
      {},
      element("span", {}, "Your work is saved in this browser only."),
      element("a", { href: new URL("../index.html", baseUrl) }, "Front page"),
      element("a", { href: new URL("tree/index.html", baseUrl) }, "Your files"),
    ),
  ));
}

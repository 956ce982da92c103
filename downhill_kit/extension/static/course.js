// Which notebooks are lessons, and what the course around one of them holds.

import { baseUrl, inBrowser, published } from "./host.js";
import { PathExt } from "./jupyter.js";
import { inOrder } from "./order.js";
import { joined, progressOf } from "./progress.js";
import { savedNotebooks } from "./storage.js";

const HEADING = /^\s*# +((?:(\d{1,3}(?:\.\d+)?[a-z]?)\. +)?(.*\S))/;
const COPY = / \([^()]*\)(?=\.ipynb$)/; // as in "01_fit_a_line (before upload).ipynb"

const filesRead = new Map(); // path → { savedAt, summary }

export function originalOf(file) {
  return file.replace(COPY, "");
}

export function isLesson(file, notebook) {
  const facts = notebook.metadata?.downhill;
  const isHomework = notebook.cells.some((cell) => cell.metadata?.nbgrader);
  if (!facts || isHomework) return false;
  // In the browser, release 0.4.0 gave an edition, and nothing more, to any notebook at all.
  if (inBrowser && facts.edition && !facts.id) return originalOf(file) in published.notebooks;
  return true;
}

export function describe(file, notebook) {
  const stem = PathExt.basename(file, ".ipynb");
  const heading = joined(notebook.cells[0]?.source ?? "").match(HEADING);
  const { id = stem, part = "Lessons" } = notebook.metadata?.downhill ?? {};
  return {
    file,
    id,
    part,
    name: heading?.[1] ?? stem, // "01. Fit a line"
    number: heading?.[2] ?? "",
    title: heading?.[3] ?? stem,
  };
}

async function courseInBrowser() {
  const saved = await savedNotebooks(baseUrl);
  const lessons = Object.entries(published.notebooks).map(
    ([file, beginning]) => {
      const work = saved.get(file);
      return {
        ...describe(file, beginning),
        path: work?.path ?? file,
        progress: progressOf(work?.notebook),
        savedAt: work?.savedAt,
      };
    },
  );
  const others = [...saved.keys()].filter((path) => !(path in published.notebooks));
  return { lessons, others };
}

// As text, which spares the server from validating it. Gives null for what is not a lesson.
async function summarise(contents, { name, path, last_modified: savedAt }) {
  if (filesRead.get(path)?.savedAt !== savedAt) {
    let summary = null;
    try {
      const { content } = await contents.get(path, { content: true, type: "file", format: "text" });
      const notebook = JSON.parse(content);
      if (isLesson(name, notebook)) {
        summary = { ...describe(name, notebook), path, progress: progressOf(notebook), savedAt };
      }
    } catch (error) {
      console.warn(`${path} is left out of the course bar.`, error);
    }
    filesRead.set(path, { savedAt, summary });
  }
  return filesRead.get(path).summary;
}

async function courseOnServer(contents, folder) {
  const { content: entries } = await contents.get(folder, { content: true });
  const files = entries.filter(({ type }) => type === "notebook");
  const summaries = await Promise.all(files.map((file) => summarise(contents, file)));
  const all = summaries.filter(Boolean);
  const isCopy = ({ file }) => COPY.test(file) && all.some((it) => it.file === originalOf(file));
  return {
    lessons: all.filter((lesson) => !isCopy(lesson)),
    others: all.filter(isCopy).map(({ path }) => path),
  };
}

// { lessons, current, others }: the lessons in order, each with its path, progress and savedAt; the
// one that is at `path`, if any; and the paths of the learner's other notebooks.
export async function readCourse(contents, path) {
  const { lessons, others } = inBrowser
    ? await courseInBrowser()
    : await courseOnServer(contents, PathExt.dirname(path));
  const named = (name) => lessons.find(({ file }) => file === name);
  const file = PathExt.basename(path);
  return { lessons: inOrder(lessons), current: named(file) ?? named(originalOf(file)), others };
}

// How far a learner has come, read from their saved notebooks. The front page uses this too.

export const SHORT_PATH = "The short path"; // a value of metadata.downhill.part
const CHECK_CALL = /^check\(.*/m;

// A file holds a text either whole or as a list of lines.
export function joined(text) {
  return [text].flat().join("");
}

// Eight hex digits that depend on the text of the cells (their 32-bit FNV-1a hash).
export function editionOf(notebook) {
  const OFFSET_BASIS = 0x811c9dc5;
  const PRIME = 0x01000193;
  const texts = notebook.cells.map((cell) => joined(cell.source));
  let hash = OFFSET_BASIS;
  for (const byte of new TextEncoder().encode(texts.join("\0"))) {
    hash = Math.imul(hash ^ byte, PRIME);
  }
  return (hash >>> 0).toString(16).padStart(8, "0");
}

export function isExercise(cell) {
  return cell.cell_type === "code" && CHECK_CALL.test(joined(cell.source));
}

function hasPassed(output) {
  // Release 0.4.0 stored the result in words alone.
  return output.metadata.check.passed ??
    /^\w+: passed\./.test(joined(output.data["text/plain"]));
}

// One { attempted, passed } for each exercise, in order. Copies of a call count as one exercise.
export function exercisesOf(notebook) {
  const exercises = new Map();
  for (const cell of notebook.cells.filter(isExercise)) {
    const call = joined(cell.source).match(CHECK_CALL)[0].trim();
    if (exercises.get(call)?.passed) continue;
    const results = (cell.outputs ?? []).filter((output) => output.metadata?.check);
    exercises.set(call, {
      attempted: results.some((output) => output.metadata.check.attempted),
      passed: results.length > 0 && results.every(hasPassed),
    });
  }
  return [...exercises.values()];
}

// "new", "started" or "done". `notebook` is nbformat's JSON, or undefined if none was saved.
export function progressOf(notebook) {
  if (!notebook) return "new";
  const exercises = exercisesOf(notebook);
  const passed = exercises.filter((exercise) => exercise.passed).length;
  if (passed > 0) return passed === exercises.length ? "done" : "started";

  const begunFrom = notebook.metadata?.downhill?.edition;
  const edited = begunFrom && begunFrom !== editionOf(notebook);
  return edited || exercises.some((exercise) => exercise.attempted) ? "started" : "new";
}

// The lesson that follows this one on the short path, if both are on it.
export function nextOnShortPath(lessons, lesson) {
  const path = lessons.filter(({ part }) => part === SHORT_PATH);
  return path.includes(lesson) ? path[path.indexOf(lesson) + 1] : undefined;
}

// The lesson last worked on or, if that is done, the next that is not. Undefined before any work,
// and after all of it. `lessons` are in the files' order, as { part, progress, savedAt }.
export function lessonToContinue(lessons) {
  const begun = lessons.filter(({ progress }) => progress !== "new");
  const latest = begun.sort((a, b) => new Date(a.savedAt) - new Date(b.savedAt))
    .at(-1);
  if (latest?.progress !== "done") return latest;

  const course = lessons.slice(1); // The first is a welcome, with no exercise to finish.
  const later = lessons.slice(lessons.indexOf(latest));
  const choices = [
    ...later.filter(({ part }) => part === latest.part),
    ...course.filter(({ progress }) => progress === "started"),
    ...course.filter(({ part }) => part === SHORT_PATH),
    ...course,
  ];
  return choices.find(({ progress }) => progress !== "done");
}

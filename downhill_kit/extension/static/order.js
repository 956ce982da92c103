// The order of a folder's lessons, which are { file, number, part }. The web pages keep the same.

const ASIDES = ["Primers", "Reference"];

// With it, lesson 9 comes before lesson 10.
function sortKey({ file }) {
  const words = file.replace(/\.ipynb$/, "").toLowerCase().replace(/[_-]/g, " ");
  return words.replace(/\d+/g, (digits) => digits.padStart(10, "0"));
}

export function inOrder(lessons) {
  return lessons.toSorted((a, b) => (sortKey(a) < sortKey(b) ? -1 : 1));
}

// { previous, next }, either of which may be undefined. `lessons` are in order.
export function neighbours(lessons, lesson) {
  const sequence = lessons.filter(({ number, part }) => number || !ASIDES.includes(part));
  const place = sequence.indexOf(lesson);
  return place < 0 ? {} : { previous: sequence[place - 1], next: sequence[place + 1] };
}

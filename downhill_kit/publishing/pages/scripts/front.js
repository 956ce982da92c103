// What the front page does when it has loaded.

import { lessonToContinue, progressOf } from "../../../extension/static/progress.js";
import { savedNotebooks } from "../../../extension/static/storage.js";
import { showCover } from "./cover.js";
import { startLab } from "./lab.js";

const BADGES = { new: "", started: "Started", done: "✓ Done" };
const continueButton = document.querySelector(".continue"); // only if the site has the notebooks

async function showProgress() {
  const saved = await savedNotebooks(new URL("lite/", location));
  const cards = [...document.querySelectorAll("[data-lesson]")];
  const lessons = cards.sort((a, b) => a.dataset.place - b.dataset.place).map((card) => {
    const { notebook, savedAt } = saved.get(`${card.dataset.lesson}.ipynb`) ?? {};
    return { card, part: card.dataset.part, progress: progressOf(notebook), savedAt };
  });
  for (const { card, progress } of lessons) {
    card.dataset.progress = progress;
    card.querySelector(".badge").textContent = BADGES[progress];
  }

  const next = lessonToContinue(lessons);
  continueButton.hidden = !next;
  if (!next) return;
  continueButton.textContent = `Continue: ${next.card.querySelector("h3").textContent}`;
  continueButton.href = next.card.querySelector(".badge").href;
}

if (continueButton) {
  showProgress();
  // The learner comes back by the Back button, or from a lesson in another tab.
  document.addEventListener("visibilitychange", showProgress);
}
for (const root of document.querySelectorAll("[data-frames]")) await startLab(root);
for (const box of document.querySelectorAll("[data-cover]")) showCover(box);

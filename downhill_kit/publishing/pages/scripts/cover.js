// A lesson's small picture on the front page: the largest chart of one of its labs.

import { make } from "../../../live/dom.js";
import { makePicture } from "../../../live/picture.js";

export function showCover(box) {
  const spec = JSON.parse(box.dataset.cover);
  delete box.dataset.cover;
  const picture = make(box, "div", "cover-picture");
  makePicture(picture, spec).paint(spec.frame.svg);

  // matplotlib clips each chart's marks to a rectangle, which is the chart without its labels.
  const area = (chart) => chart.width.baseVal.value * chart.height.baseVal.value;
  const [chart] = [...picture.querySelectorAll("clipPath rect")].sort((a, b) => area(b) - area(a));
  if (!chart) return;
  const panel = chart.closest(".lab-panel");
  panel.classList.add("leading");
  const viewBox = ["x", "y", "width", "height"].map((side) => chart.getAttribute(side));
  for (const layer of panel.children) {
    layer.setAttribute("viewBox", viewBox.join(" "));
    layer.setAttribute("preserveAspectRatio", "xMidYMid slice");
  }
}

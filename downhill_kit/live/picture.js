// The picture: for each panel, one SVG that stays still and one that is painted for each frame.
// panel.py says how the SVG that matplotlib drew is divided into panels and layers.

import { download, make, morph, percent } from "./dom.js";

const SVG = "http://www.w3.org/2000/svg";
const LEAST_TEXT_PX = 10;
const COLOUR_OF_WORDS = /^(<text [^>]*fill: )(#(?!ffffff)[0-9a-f]{6})/;
const SAVED_PX_PER_POINT = 4;

function makeSvg(viewBox) {
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("viewBox", viewBox.join(" "));
  svg.setAttribute("stroke-linejoin", "round");
  svg.setAttribute("font-family", "Arial, Helvetica, sans-serif");
  return svg;
}

function depthOf(layer) {
  return Number(layer.dataset.depth ?? Infinity); // <defs> may go anywhere.
}

// A panel's left, top, width and height in the figure's points.
function inPoints([left, top, width, height], [figureWidth, figureHeight]) {
  return [left * figureWidth, top * figureHeight, width * figureWidth, height * figureHeight];
}

// An empty box for each panel. view.css puts them where the figure does, or else stacks them.
export function panelBoxes(parent, spec) {
  return spec.panels.map((fractions) => {
    const box = make(parent, "div", "lab-panel");
    ["--left", "--top", "--width", "--height"].forEach((name, i) => {
      box.style.setProperty(name, percent(fractions[i]));
    });
    const [, , width, height] = inPoints(fractions, spec.size);
    box.style.setProperty("--points", width);
    box.style.setProperty("--shape", width / height);
    return box;
  });
}

function makePanel(box, viewBox) {
  const under = box.appendChild(makeSvg(viewBox));
  const over = box.appendChild(makeSvg(viewBox));
  under.classList.add("lab-layer");
  over.classList.add("lab-layer");
  let moving = [];

  // Still layers that lie over a moving one must be in the upper SVG with it.
  function liftAbove(depth) {
    const lifted = [...under.children].filter((layer) => depthOf(layer) > depth);
    over.prepend(...lifted);
  }

  function replaceMoving(layers) {
    for (const layer of moving) layer.remove();
    moving = layers;
    liftAbove(Math.min(...layers.map(depthOf)));
    const still = [...over.children];
    for (const layer of layers) {
      over.insertBefore(layer, still.find((other) => depthOf(other) > depthOf(layer)) ?? null);
    }
  }

  return {
    setBackdrop: (layers) => under.append(...layers),
    paint(layers) {
      for (const layer of layers) layer.classList.add("lab-moving");
      const sameDepths = String(layers.map(depthOf)) === String(moving.map(depthOf));
      if (sameDepths) moving.forEach((layer, i) => morph(layer, layers[i]));
      else replaceMoving(layers);
    },
  };
}

// Returns paint(svg), which shows a frame over the backdrop, and stop().
export function makePicture(parent, spec) {
  const prefix = `lab${Math.random().toString(36).slice(2)}`;
  const parser = document.createElementNS(SVG, "svg");

  // Ids must be our own in the page, black and white follow the theme, and words stay legible:
  // none is too small, and coloured ones lean toward the ink, whether that is dark or light.
  function adapt(tag) {
    return tag
      .replace(COLOUR_OF_WORDS, "$1color-mix(in srgb, $2 70%, currentColor)")
      .replace(/ id="|href="#|url\(#/g, `$&${prefix}`)
      .replaceAll("#000000", "currentColor")
      .replaceAll("#ffffff", "var(--lab-paper)")
      .replace(/font-size: ([\d.]+px)/, "font-size: max($1, var(--least-text, 0px))");
  }

  function layersByPanel(svg) {
    parser.innerHTML = svg.replace(/<[^>]+>/g, adapt);
    const layers = spec.panels.map(() => []);
    for (const group of parser.children) {
      layers[group.dataset.panel] = [...group.children];
    }
    return layers;
  }

  const boxes = panelBoxes(parent, spec);
  const viewBoxes = spec.panels.map((fractions) => inPoints(fractions, spec.size));
  const panels = boxes.map((box, i) => makePanel(box, viewBoxes[i]));
  layersByPanel(spec.backdrop).forEach((layers, i) => panels[i].setBackdrop(layers));

  const resizes = new ResizeObserver((entries) => {
    for (const { target, contentRect } of entries) {
      if (!contentRect.width) continue;
      const [, , points] = viewBoxes[boxes.indexOf(target)];
      target.style.setProperty("--least-text", `${(LEAST_TEXT_PX * points) / contentRect.width}px`);
    }
  });
  for (const box of boxes) resizes.observe(box);

  return {
    paint: (svg) => layersByPanel(svg).forEach((layers, i) => panels[i].paint(layers)),
    stop: () => resizes.disconnect(),
  };
}

// Downloads the whole figure, on white, as a PNG.
export async function savePicture(spec, frame) {
  const svg = makeSvg([0, 0, ...spec.size]);
  svg.innerHTML = spec.backdrop + frame.svg;
  const layers = [...svg.querySelectorAll("[data-depth]")];
  svg.append(...layers.sort((a, b) => depthOf(a) - depthOf(b)));
  const [width, height] = spec.size.map((points) => Math.round(SAVED_PX_PER_POINT * points));
  svg.setAttribute("width", width);
  svg.setAttribute("height", height);
  const image = new Image();
  image.src = `data:image/svg+xml,${
    encodeURIComponent(new XMLSerializer().serializeToString(svg))
  }`;
  await image.decode();

  const canvas = Object.assign(document.createElement("canvas"), {
    width,
    height,
  });
  const pen = canvas.getContext("2d");
  pen.fillStyle = "white";
  pen.fillRect(0, 0, width, height);
  pen.drawImage(image, 0, 0);
  download(`${spec.name}.png`, canvas.toDataURL());
}

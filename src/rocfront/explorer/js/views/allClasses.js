// Where the front pools classes: argmax's confusion matrix on every one of them.
import { range, sum } from "d3-array";
import { element, row } from "../dom.js";
import { channels } from "../drawing/theme.js";
import { amount, percent, whole } from "../format.js";
import { card, table } from "./card.js";

const MOST_LISTED = 12;

/** One pixel for each cell; the style sheet enlarges it. */
function paint(canvas, rates, size, { ink }) {
  const image = new ImageData(size, size);
  const colour = channels(ink);
  for (const [cell, rate] of rates.entries()) {
    image.data.set(colour, 4 * cell);
    image.data[4 * cell + 3] = 255 * Math.sqrt(rate);
  }
  canvas.getContext("2d").putImageData(image, 0, 0);
}

export function allClassesView(app) {
  if (!app.data.allClasses) return null;
  const { names, counts } = app.data.allClasses;
  const size = names.length;
  const totals = range(size).map((truth) => sum(counts.subarray(truth * size, (truth + 1) * size)));
  const rates = Float32Array.from(counts, (count, cell) => count / totals[Math.floor(cell / size)]);
  const describe = (cell) => [
    `${names[Math.floor(cell / size)]} → ${names[cell % size]}`,
    amount(counts[cell]),
    percent(rates[cell]),
  ];
  const commonest = range(size * size)
    .filter((cell) => counts[cell] > 0 && cell % (size + 1))
    .sort((a, b) => counts[b] - counts[a])
    .slice(0, MOST_LISTED);
  const canvas = element("canvas", {
    width: size,
    height: size,
    role: "img",
    "aria-label": "Confusion matrix of all classes",
    onpointermove({ offsetX, offsetY }) {
      const at = (pixel) => Math.min(size - 1, Math.floor((pixel / canvas.clientWidth) * size));
      canvas.title = describe(at(Math.max(offsetY, 0)) * size + at(Math.max(offsetX, 0))).join(
        ", ",
      );
    },
  });
  let painted = null;
  app.subscribe(({ theme }) => {
    if (painted !== theme.ink) paint(canvas, rates, size, theme);
    painted = theme.ink;
  });
  const list = table(
    ["Commonest mistakes", "Rows", "Rate"],
    element("tbody", {}, ...commonest.map((cell) => row("td", describe(cell)))),
  );
  return card(
    {
      id: "all-classes",
      title: `All ${whole(size)} classes`,
      hint: "Argmax on all rows, with true classes down and calls across. Give --focus the classes whose trade-offs you want to see.",
      wide: true,
    },
    element("div.all-classes", {}, canvas, list),
  );
}

// The confusion matrix of the chosen rule, which is also the form for costs, priors and limits.
import { max, range } from "d3-array";
import { element, setText } from "../dom.js";
import { precisePercent } from "../format.js";
import { limitsSlipped } from "../model/limits.js";
import { cellEditor, compactCell, fullCell, precisionCell } from "./cells.js";
import { priorField } from "./fields.js";

// With more classes the cells hold counts alone, and one cell at a time is opened below them.
const MOST_CLASSES_WITH_FIELDS = 4;

// From these counts on, by the number of classes, a cell needs a third line.
const LONG_COUNT = { 2: 10_000, 3: 10_000, 4: 2_000 };

function slippedLimits(data, scene) {
  const slips = limitsSlipped(data, scene).map(
    ({ key, value }) => `${scene.axisOf(key).label} is ${precisePercent(value)}`,
  );
  if (!slips.length) return "";
  return `On held-out rows ${slips.join(" and ")}, past your limit${slips.length > 1 ? "s" : ""}. Leave a margin for chance.`;
}

function key({ heldOut, argmax, intervalMethod }) {
  const rows = heldOut ? "Held-out counts" : "In-sample counts (which flatter the rule)";
  const change = argmax ? " and their change from argmax" : "";
  const choice = heldOut ? " The rule is chosen on the other rows." : "";
  return `${rows}${change}; each rate with its ${intervalMethod}.${choice}`;
}

export function matrixPanel(app) {
  const { classes, q } = app.data;
  const compact = q > MOST_CLASSES_WITH_FIELDS;
  const parts = [];
  const use = (part) => {
    parts.push(part);
    return part.node;
  };
  const name = (text) => element("span.name", { title: text }, text);
  const row = (truth) =>
    element(
      "tr",
      {},
      element(
        "th",
        { scope: "row" },
        name(classes[truth]),
        !compact && use(priorField(app, truth)),
      ),
      range(truth * q, (truth + 1) * q).map((cell) =>
        use(compact ? compactCell(app, cell) : fullCell(app, cell, "td")),
      ),
    );
  const table = element(
    `table.matrix.${compact ? "compact" : `of-${q}`}`,
    { "aria-label": "Confusion matrix: rows are true classes, columns are the classes called" },
    element(
      "thead",
      {},
      element(
        "tr",
        {},
        element("td.corner", {}, element("span", {}, "called →"), element("span", {}, "true ↓")),
        classes.map((text) => element("th", { scope: "col" }, name(text))),
      ),
    ),
    element("tbody", {}, range(q).map(row)),
    !compact &&
      element(
        "tfoot",
        {},
        element(
          "tr",
          {},
          element("th", { scope: "row" }, "precision"),
          range(q).map((called) => use(precisionCell(app, called, "td"))),
        ),
      ),
  );
  table.classList.toggle("upright", compact && classes.some((text) => text.length > 4));
  table.classList.toggle("long", max(app.data.shownCounts) >= LONG_COUNT[q]);
  const editor = compact && use(cellEditor(app));
  const [slipped, note] = [element("p.slipped", { role: "status" }), element("p.note")];
  app.subscribe((scene) => {
    for (const part of parts) part.show(scene);
    setText(slipped, slippedLimits(app.data, scene));
    setText(note, key(scene.front));
  });
  const invitation = compact
    ? "Open a cell to type what that mistake costs you, or a limit on it."
    : "Type what each mistake costs you, or a limit on it. The rule follows.";
  return element(
    "section.confusion",
    {},
    element("p.hint", {}, invitation),
    table,
    editor,
    slipped,
    note,
  );
}

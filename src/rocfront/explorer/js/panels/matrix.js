// The confusion matrix of the chosen rule, which is also the form for costs, priors and limits.
import { max, range } from "d3-array";
import { element, setText } from "../dom.js";
import { cellEditor, compactCell, fullCell, precisionCell } from "./cells.js";
import { priorField } from "./fields.js";

// With more classes the cells hold counts alone, and one cell at a time is opened below them.
const MOST_CLASSES_WITH_FIELDS = 4;

// From these counts on, by the number of classes, a cell needs a third line.
const LONG_COUNT = { 2: 10_000, 3: 10_000, 4: 2_000 };

function key({ heldOut, argmax, independent }) {
  const rows = heldOut ? "Held-out counts" : "In-sample counts (so optimistic)";
  const change = argmax ? " and their change from argmax" : "";
  const choice = heldOut ? " The rule is chosen on the other rows." : "";
  const method = `${independent ? "" : "approximate "}95% Clopper-Pearson interval`;
  return `${rows}${change}; each rate with its ${method}.${choice}`;
}

/** Where names are shortened, they are given once in full. */
function fullNames({ classes, labels }) {
  const items = classes.map((name) => element("li", {}, name));
  return (
    labels[0] !== classes[0] && element("ol.full-names.note", { "aria-label": "Classes" }, items)
  );
}

export function matrixPanel(app) {
  const { classes, labels, q } = app.data;
  const compact = q > MOST_CLASSES_WITH_FIELDS;
  const parts = [];
  const use = (part) => {
    parts.push(part);
    return part.node;
  };
  const name = (at) => element("span.name", { title: classes[at] }, labels[at]);
  const row = (truth) =>
    element(
      "tr",
      {},
      element("th", { scope: "row" }, name(truth), !compact && use(priorField(app, truth))),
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
        range(q).map((at) => element("th", { scope: "col" }, name(at))),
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
  table.classList.toggle("upright", compact && labels.some((text) => text.length > 4));
  table.classList.toggle("long", max(app.data.shownCounts) >= LONG_COUNT[q]);
  const editor = compact && use(cellEditor(app));
  const note = element("p.note");
  app.subscribe((scene) => {
    for (const part of parts) part.show(scene);
    setText(note, key(scene.front));
  });
  const invitation = compact
    ? "Open a cell to type what that mistake costs you, or a limit on it."
    : "Type what each mistake costs (a gain is negative), or a limit.";
  return element(
    "section.confusion",
    {},
    element("p.hint", {}, invitation),
    table,
    editor,
    fullNames(app.data),
    note,
  );
}

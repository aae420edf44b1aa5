// The cells of the confusion matrix. Each is a `node` with a `show(scene)` of its own.
import { range } from "d3-array";
import { element, setChildren, setText, swatch } from "../dom.js";
import { amount, brief, rateWithin } from "../format.js";
import { interval, precisionWithin } from "../model/bounds.js";
import { costField, limitField, priorField } from "./fields.js";

const errorAt = (data, cell) => data.errors.find((error) => error.cell === cell);
const pricedAt = (data, cell) => data.cells.find((each) => each.cell === cell);

function tint(node, data, cell, { chosen }) {
  const rate = chosen === null ? 0 : data.shown[cell][chosen];
  // Rounded, so that most cells keep their style from one rule to the next.
  node.style.setProperty("--strength", Math.round(40 * Math.sqrt(rate)) / 40);
}

const NO_FIGURES = { count: "–", rate: "", bounds: "", gain: 0 };

/** What a cell says of a member. `gain` is the count's change from argmax. */
function figuresOf(data, front, member, cell) {
  const [count, share] = [data.countsOf(member)[cell], data.shown[cell][member]];
  const [rate, bounds] = rateWithin(
    share,
    interval(share, front.effectiveRows[Math.floor(cell / data.q)]),
  );
  const gain = front.argmax ? count - front.argmax.counts[cell] : 0;
  return { count: amount(count), rate, bounds, gain: Math.abs(gain) > 1e-9 * count ? gain : 0 };
}

function showRival(node, data, { front, chosen }, cell) {
  const text = chosen === null ? "–" : amount(data.countsOf(chosen)[cell]);
  setChildren(node, [
    element("span.name", { title: front.name }, front.name),
    element("b", {}, text),
  ]);
}

export function fullCell(app, cell, tag) {
  const { data } = app;
  const error = errorAt(data, cell);
  const fields = [
    costField(app, pricedAt(data, cell)),
    limitField(app, `cell:${cell}`, error ? "max" : "min"),
  ];
  const rival = data.fronts.length > 1 && element("div.rival");
  const [count, change] = [element("b.count"), element("span.change")];
  const [rate, bounds] = [element("span.rate"), element("span.bounds")];
  const node = element(
    `${tag}.cell.${error ? "wrong" : "right"}`,
    { "data-cell": cell, "--colour": error?.colour ?? "var(--muted)" },
    element(
      "div.figures",
      {},
      element("div", {}, error && swatch(error.colour), count, change),
      element("div", {}, rate, bounds),
    ),
    rival,
    element(
      "div.fields",
      {},
      fields.map((each) => each.node),
    ),
  );

  function show(scene) {
    const { front, chosen } = scene;
    for (const each of fields) each.show(scene);
    tint(node, data, cell, scene);
    const figures = chosen === null ? NO_FIGURES : figuresOf(data, front, chosen, cell);
    setText(count, figures.count);
    setText(rate, figures.rate);
    setText(bounds, figures.bounds);
    if (rival) showRival(rival, data, scene.rivals[0], cell);
    const { gain } = figures;
    setText(change, gain ? `${gain > 0 ? "+" : "−"}${brief(Math.abs(gain))}` : "");
    change.className = `change ${gain > 0 === !error ? "better" : "worse"}`;
    change.title = gain ? `Argmax has ${amount(front.argmax.counts[cell])} here` : "";
  }
  return { node, show };
}

export function compactCell(app, cell) {
  const { data } = app;
  const { q } = data;
  const error = errorAt(data, cell);
  const { index } = pricedAt(data, cell);
  const name = app.axis(`cell:${cell}`).fullLabel;
  const open = element("button", {
    type: "button",
    title: name,
    onclick: () => app.update({ cell }),
    onkeydown(event) {
      const next = cell + { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -q, ArrowDown: q }[event.key];
      if (!(next >= 0 && next < q * q)) return;
      event.preventDefault();
      app.update({ cell: next });
      node.closest("table").querySelector(`[data-cell="${next}"] button`).focus();
    },
  });
  const node = element(
    `td.cell.${error ? "wrong" : "right"}`,
    { "data-cell": cell, "--colour": error?.colour ?? "var(--muted)" },
    open,
  );
  function show(scene) {
    const { state, chosen } = scene;
    const count = chosen === null ? null : data.countsOf(chosen)[cell];
    setText(open, count === null ? "–" : brief(count));
    open.tabIndex = state.cell === cell ? 0 : -1;
    open.setAttribute("aria-label", `${name}: ${open.textContent}`);
    open.setAttribute("aria-pressed", state.cell === cell);
    node.classList.toggle("empty", !count);
    node.classList.toggle("set", index in state.costs || `cell:${cell}` in state.ranges);
    const fields = [`costs/${index}/`, `ranges/cell:${cell}/0`, `ranges/cell:${cell}/1`];
    node.classList.toggle(
      "unread",
      fields.some((id) => id in state.unread),
    );
    tint(node, data, cell, scene);
  }
  return { node, show };
}

function precisionText({ q, shown }, { state, front, chosen, priors }, called) {
  const rates = range(q).map((truth) => shown[truth * q + called][chosen]);
  const given = Object.keys(state.priors).length ? priors : null;
  const [share, ends] = precisionWithin(front, rates, called, given);
  return Number.isNaN(share) ? ["–", ""] : rateWithin(share, ends);
}

export function precisionCell(app, called, tag) {
  const [value, bounds] = [element("span.rate"), element("span.bounds")];
  const floor = limitField(app, `precision:${called}`, "min");
  function show(scene) {
    const texts = scene.chosen === null ? ["–", ""] : precisionText(app.data, scene, called);
    setText(value, texts[0]);
    setText(bounds, texts[1]);
    floor.show(scene);
  }
  const figures = element("div.figures", {}, element("div", {}, value, bounds));
  return { node: element(`${tag}.precision`, {}, figures, floor.node), show };
}

/** The open cell of a compact matrix, with its row's share and its column's precision. */
export function cellEditor(app) {
  const { labels, q } = app.data;
  const node = element("div.editor");
  let [open, parts] = [null, []];
  function show(scene) {
    const { cell } = scene.state;
    if (open !== cell) {
      const [truth, called] = [Math.floor(cell / q), cell % q];
      open = cell;
      parts = [
        fullCell(app, cell, "div"),
        priorField(app, truth),
        precisionCell(app, called, "div"),
      ];
      const titles = [
        `True ${labels[truth]}, called ${labels[called]}`,
        `Class ${labels[truth]}`,
        `Precision of ${labels[called]}`,
      ];
      node.replaceChildren(
        ...parts.map((part, at) =>
          element("div", {}, element("h3", { title: titles[at] }, titles[at]), part.node),
        ),
      );
    }
    for (const part of parts) part.show(scene);
  }
  return { node, show };
}

// Figures side by side: the fronts against each other, and the chosen rule against plain ones.
import { max } from "d3-array";
import { element, row, swatch } from "../dom.js";
import { figure, percent, whole } from "../format.js";
import { baselineCost, expectedCost } from "../model/choose.js";
import { card, table } from "./card.js";

const bar = (cost, most, colour) => [
  element("i.bar", { "--share": (cost ?? 0) / (most || 1), "--colour": colour }),
  cost === null ? "no rule" : figure(cost),
];

const paid = (data, { chosen, weights }) =>
  chosen === null ? null : expectedCost(data, data.shown, chosen, weights);

export function frontsView(app) {
  const { data } = app;
  if (data.fronts.length === 1) return null;
  const { comparison } = data;
  const winsOf = (index) =>
    comparison.wins[index] === null ? "–" : percent(comparison.wins[index]);
  const measures = (index) => [
    ...data.fronts[index].facts.filter(({ compares }) => compares),
    ...(comparison ? [{ name: "Wins", value: winsOf(index) }] : []),
  ];
  const rows = data.fronts.map((front, index) => {
    const radio = element("input", {
      type: "radio",
      name: "front",
      onchange: () => app.condition({ front: index }),
    });
    const [remaining, cost] = [element("span"), element("span.cost")];
    const name = element("label", {}, radio, swatch(front.colour), front.name);
    const node = row("td", [name, ...measures(index).map(({ value }) => value), remaining, cost]);
    return { node, radio, remaining, cost };
  });
  app.subscribe(({ state, outcomes }) => {
    const costs = outcomes.map((outcome) => paid(data, outcome));
    for (const [index, { radio, remaining, cost }] of rows.entries()) {
      radio.checked = index === state.front;
      remaining.textContent = whole(outcomes[index].remaining);
      cost.replaceChildren(...bar(costs[index], max(costs), data.fronts[index].colour));
    }
  });
  const wins = comparison ? " Wins: the share of them under which it is cheapest." : "";
  const headings = measures(0).map(({ name }) => name);
  return card(
    {
      id: "fronts",
      title: "Side by side",
      hint: `AEC is the cost on average over all conditions; lower is better.${wins} Select a model to see its rule.`,
      wide: true,
    },
    comparison &&
      element("ul.sentences", {}, ...comparison.sentences.map((text) => element("li", {}, text))),
    table(
      ["Model", ...headings, "Rules left", "Cost for your conditions"],
      element("tbody", {}, ...rows.map(({ node }) => node)),
    ),
  );
}

export function pairsOfModelsView({ data: { comparison } }) {
  if (!comparison) return null;
  const { title, hint, headings, rows } = comparison;
  const body = element("tbody", {}, ...rows.map((cells) => row("td", cells)));
  return card({ id: "comparison", title, hint, wide: true }, table(headings, body));
}

export function baselinesView(app) {
  const { data } = app;
  const body = element("tbody");
  const meanings = element("dl.meanings");
  let shown = null;
  app.subscribe((scene) => {
    const { front, weights } = scene;
    const entries = [
      ["The chosen rule", paid(data, scene), "var(--ink)"],
      ...(front.argmax
        ? [["The top score (argmax)", baselineCost(data, front.argmax, weights), "var(--line)"]]
        : []),
      ["Always the cheapest class", cheapestConstant(data, weights), "var(--line)"],
    ];
    const most = max(entries, ([, cost]) => cost);
    body.replaceChildren(
      ...entries.map(([name, cost, colour]) =>
        row("td", [name, element("span.cost", {}, bar(cost, most, colour))]),
      ),
    );
    if (shown === front) return;
    shown = front;
    meanings.replaceChildren(
      ...front.facts.flatMap(({ name, value, meaning }) => [
        element("dt", {}, `${name} `, element("b", {}, value)),
        element("dd", {}, meaning),
      ]),
      ...(front.notes.length
        ? [element("dt", {}, "How it was made"), element("dd", {}, front.notes.join(" "))]
        : []),
    );
  });
  return card(
    {
      id: "figures",
      title: "The figures",
      hint: "The chosen rule beside plainer ways to decide, and what the numbers at the top mean.",
      wide: true,
    },
    table(["Way to decide", "Cost for your conditions"], body),
    meanings,
  );
}

function cheapestConstant({ classes, errors }, weights) {
  const costs = classes.map(() => 0);
  for (const { index, called } of errors) costs[called] += weights[index];
  return Math.min(...costs);
}

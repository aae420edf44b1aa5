// Several fronts against each other: side by side, and pair by pair.
import { max } from "d3-array";
import { element, row, setChildren, setText, swatch } from "../dom.js";
import { percent, whole } from "../format.js";
import { paidCost } from "../model/choose.js";
import { card, costBar, sentences, table } from "./card.js";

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
    const costs = outcomes.map((outcome) => paidCost(data, outcome));
    for (const [index, { radio, remaining, cost }] of rows.entries()) {
      radio.checked = index === state.front;
      setText(remaining, whole(outcomes[index].remaining));
      setChildren(
        cost,
        costBar(costs[index], outcomes[index].floor, max(costs), data.fronts[index].colour),
      );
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
    comparison && sentences(comparison.sentences),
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

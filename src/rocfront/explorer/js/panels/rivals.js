// Where there are several models: the chosen rule beside the others' rules.
import { element, row, setChildren, swatch } from "../dom.js";
import { figure, percent } from "../format.js";
import { accuracy, paidCost } from "../model/choose.js";

const MOST_RIVALS = 3;

export function rivalsPanel(app) {
  const { data } = app;
  if (data.fronts.length === 1) return null;
  const [head, body] = [element("thead"), element("tbody")];
  const cells = (outcome) => [
    element(
      "span.name",
      { title: outcome.front.name },
      swatch(outcome.front.colour),
      outcome.front.name,
    ),
    ...(outcome.chosen === null
      ? ["no rule", "–"]
      : [figure(paidCost(data, outcome)), percent(accuracy(data, outcome))]),
  ];
  const node = element(
    "table.figures.rivals",
    { "aria-label": "The models side by side" },
    head,
    body,
  );
  app.subscribe((scene) => {
    node.hidden = scene.problem !== null;
    const basis = scene.pinned
      ? "Each model's rule nearest to yours"
      : "Each model's cheapest rule";
    const shown = [scene, ...scene.rivals.slice(0, MOST_RIVALS)];
    setChildren(head, [row("th", [basis, "Cost per row", "Right"])]);
    setChildren(
      body,
      shown.map((outcome) => row("td", cells(outcome))),
    );
  });
  return node;
}

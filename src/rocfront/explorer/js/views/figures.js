// The chosen rule beside plainer ways to decide, and what the headline figures mean.
import { max } from "d3-array";
import { element, row, setChildren } from "../dom.js";
import { baselines, paidCost } from "../model/choose.js";
import { card, costBar, table } from "./card.js";

export function figuresView(app) {
  const { data } = app;
  const body = element("tbody");
  const meanings = element("dl.meanings");
  let shown = null;
  app.subscribe((scene) => {
    const { front, floor } = scene;
    const { argmax, constant, constantClass } = baselines(data, scene);
    const entries = [
      ["The chosen rule", paidCost(data, scene), "var(--ink)"],
      ...(argmax === null ? [] : [["The top score (argmax)", floor + argmax, "var(--line)"]]),
      [
        `The best constant: always “${data.labels[constantClass]}”`,
        floor + constant,
        "var(--line)",
      ],
    ];
    const most = max(entries, ([, cost]) => cost);
    setChildren(
      body,
      entries.map(([name, cost, colour]) =>
        row("td", [name, element("span.cost", {}, costBar(cost, floor, most, colour))]),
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

// The shortlist: a few rules that between them serve almost any costs.
import { greatest, max } from "d3-array";
import { element, setText } from "../dom.js";
import { kneeLetter } from "../drawing/markers.js";
import { figure, percent } from "../format.js";
import { paidCost } from "../model/choose.js";
import { card } from "./card.js";

function entry(app, front, member, rank) {
  const { data } = app;
  const errors = data.firstAxes.map((index) => data.errors[index]);
  const rate = ({ cell }, each = member) => data.shown[cell][each];
  const tallest = max(front.knees, (knee) => max(errors, (error) => rate(error, knee))) || 1;
  const bars = errors.map((error) =>
    element("i", {
      title: `${error.name}: ${percent(rate(error))}`,
      "--colour": error.colour,
      "--share": rate(error) / tallest,
    }),
  );
  const worst = greatest(data.errors, (error) => rate(error));
  const cost = element("span.cost");
  const node = element(
    "button.knee",
    {
      type: "button",
      onclick: () => app.pin(member),
      onpointerenter: () => app.hover(member),
      onpointerleave: () => app.hover(null),
    },
    element("span.top", {}, element("span.badge", {}, kneeLetter(rank)), cost),
    element("span.bars", { "aria-hidden": "true" }, bars),
    element(
      "span.worst",
      { title: `Its largest error rate: ${worst.name}` },
      rate(worst)
        ? [element("b", {}, percent(rate(worst))), element("div", {}, worst.name)]
        : "no mistakes",
    ),
  );
  const show = (scene) => {
    const { chosen, remains } = scene;
    setText(cost, `cost ${figure(paidCost(data, scene, member))}`);
    node.setAttribute("aria-pressed", member === chosen);
    node.classList.toggle("ruled-out", !remains[member]);
  };
  return { node, show };
}

export function kneesView(app) {
  const { fronts, size } = app.data;
  if (size === 1 || fronts.every(({ knees }) => !knees.length)) return null;
  const entries = fronts.map((front) =>
    front.knees.map((member, rank) => entry(app, front, member, rank)),
  );
  const list = element("div.knees");
  let shown = null;
  app.subscribe((scene) => {
    if (shown !== entries[scene.state.front]) {
      shown = entries[scene.state.front];
      list.replaceChildren(...shown.map(({ node }) => node));
    }
    for (const { show } of shown) show(scene);
  });
  return card(
    {
      id: "knees",
      title: "Shortlist",
      hint: "Unsure of your costs? Start from a knee: together these few serve most costs well. Bars are their error rates.",
      wide: true,
    },
    list,
  );
}

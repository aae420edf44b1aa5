// The hovered rule's largest error rates, beside the pointer.
import { element, row, swatch } from "../dom.js";
import { percent } from "../format.js";
import { memberName } from "../model/data.js";

const MOST_RATES = 6;
const OFFSET = 16;

function contents(data, member) {
  const front = data.fronts[data.frontOf[member]];
  const largest = data.errors
    .toSorted((a, b) => data.selection[b.cell][member] - data.selection[a.cell][member])
    .slice(0, MOST_RATES);
  const sources = front.heldOut ? [data.selection, data.shown] : [data.selection];
  const headings = front.heldOut ? ["selection", "held out"] : ["in-sample"];
  const name = `${data.fronts.length > 1 ? `${front.name} · ` : ""}${memberName(front, member)}`;
  return [
    row("th", [name, ...headings]),
    ...largest.map(({ cell, colour, name }) =>
      row("td", [[swatch(colour), name], ...sources.map((rates) => percent(rates[cell][member]))]),
    ),
  ];
}

export function tooltip(app) {
  const node = element("table.tooltip", { hidden: true, "aria-hidden": "true" });
  app.onHover((member, event) => {
    node.hidden = member === null || !event;
    if (node.hidden) return;
    node.replaceChildren(...contents(app.data, member));
    const beside = (pointer, length, room) =>
      pointer + OFFSET + length < room ? pointer + OFFSET : pointer - OFFSET - length;
    node.style.left = `${beside(event.clientX, node.offsetWidth, innerWidth)}px`;
    node.style.top = `${beside(event.clientY, node.offsetHeight, innerHeight)}px`;
  });
  addEventListener("scroll", () => app.hover(null));
  return node;
}

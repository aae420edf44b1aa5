// The parts that views are built from.
import { element, row, setText } from "../dom.js";
import { figure } from "../format.js";

/** The frame round a view: its title, its controls, and one line on how to read it. */
export function card({ id, title, hint, controls = [], wide = false, note }, ...content) {
  return element(
    wide ? "section.card.wide" : "section.card",
    { "data-view": id, "aria-label": title },
    element("header", {}, element("h2", {}, title), element("div.controls", {}, controls)),
    element("p.hint", {}, hint),
    content,
    note && element("p.note", {}, note),
  );
}

export const table = (headings, body) =>
  element(
    "div.scrolls",
    {},
    element("table.figures", {}, element("thead", {}, row("th", headings)), body),
  );

export const sentences = (texts) =>
  element("ul.sentences", {}, ...texts.map((text) => element("li", {}, text)));

/** The bar runs from the `floor`, which is what a perfect rule costs. */
export const costBar = (cost, floor, most, colour) => [
  element("i.bar", {
    "--share": ((cost ?? floor) - floor) / (most - floor || 1),
    "--colour": colour,
  }),
  cost === null ? "no rule" : figure(cost),
];

/** Orders cards so that no row has a gap: narrow ones go in pairs, and an odd one out widens. */
export function inRows(cards) {
  const narrow = cards.filter((each) => !each.classList.contains("wide"));
  if (narrow.length % 2) narrow.pop().classList.add("wide");
  return cards.flatMap((each) => {
    const at = narrow.indexOf(each);
    if (at < 0) return each;
    return at % 2 ? [] : [each, narrow[at + 1]];
  });
}

/** Text that follows the scene. */
export function liveText(app, textOf) {
  const node = document.createTextNode("");
  app.subscribe((scene) => {
    setText(node, textOf(scene));
  });
  return node;
}

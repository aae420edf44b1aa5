import { element } from "../dom.js";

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

/** Text that follows the scene. */
export function liveText(app, textOf) {
  const node = document.createTextNode("");
  app.subscribe((scene) => {
    const text = textOf(scene);
    if (node.data !== text) node.data = text;
  });
  return node;
}

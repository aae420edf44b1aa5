// The key to the colours and the markers.
import { sum } from "d3-array";
import { chooser, element, swatch } from "../dom.js";

const MOST_LEGEND_LETTERS = 150;

export function legend(app) {
  const { data } = app;
  const entry = ({ name, colour }) => element("span", { title: name }, swatch(colour), name);
  const dotOnly = ({ name, colour }) => element("span", { title: name }, swatch(colour));
  // The bar stays on screen, so it must not grow tall. The matrix is a key to the colours too.
  const terse = sum(data.legend, ({ name }) => name.length) > MOST_LEGEND_LETTERS;
  const byType = element(
    terse ? "div.legend.by-type.terse" : "div.legend.by-type",
    {},
    element("span", {}, terse ? "Coloured by largest error, as in the matrix:" : data.legendTitle),
    data.legend.map(terse ? dotOnly : entry),
  );
  const byFront = element("div.legend", {}, data.fronts.map(entry));
  app.subscribe(({ state }) => {
    byType.hidden = state.colour !== "type";
    byFront.hidden = !byType.hidden;
  });
  const kinds = [
    ["front", "By model"],
    ["type", "By mistake"],
  ];
  const markers = element(
    "div.legend.markers",
    {},
    element("span", {}, element("span.ring"), "chosen"),
    element("span", { title: "A rule on the shortlist" }, element("span.badge", {}, "A"), "knee"),
  );
  const switcher = data.fronts.length > 1 && chooser(app, "colour", "Colour", kinds);
  return element("div.key", {}, switcher, byType, byFront, markers);
}

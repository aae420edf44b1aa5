// The flat projections: one card, with a menu of methods.
import { chooser } from "../dom.js";
import { createFlatMap } from "../drawing/flatMap.js";
import { card, liveText } from "./card.js";

export function mapsView(app) {
  const { maps, flatMaps } = app.data;
  if (!flatMaps.length) return null;
  const methods = flatMaps.map((name) => [name, maps[name].title]);
  return card(
    {
      id: "maps",
      title: "Other maps",
      hint: liveText(app, ({ state }) => maps[state.map].hint),
      controls: [chooser(app, "map", "Projection", methods, { compact: true })],
      note: liveText(app, ({ state }) => maps[state.map].note),
    },
    createFlatMap(app, "Projection", (state) => state.map),
  );
}

// The flat projections: one card, with a menu of methods.
import { chooser } from "../dom.js";
import { equalScales } from "../drawing/scales.js";
import { createScatter } from "../drawing/scatter.js";
import { card, liveText } from "./card.js";

/** A scatter of the flat map that `nameOf(state)` names. Its axes have no units to show. */
export function flatMap(app, name, nameOf) {
  return createScatter(app, {
    name,
    layout({ state }, { width, height }) {
      const [xAxis, yAxis] = [0, 1].map((column) => app.axis(`${nameOf(state)}:${column}`));
      const box = { left: 14, right: width - 14, top: 14, bottom: height - 14 };
      const [x, y] = equalScales([xAxis.extent, yAxis.extent], box);
      return [{ xAxis, yAxis, x, y, area: (width * height) / 2 }];
    },
    under(context, { state, theme }, [{ x, y }]) {
      context.strokeStyle = theme.faded;
      for (const [left, right, bottom, top] of app.data.maps[nameOf(state)].frames) {
        context.strokeRect(x(left), y(top), x(right) - x(left), y(bottom) - y(top));
      }
    },
  });
}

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
    flatMap(app, "Projection", (state) => state.map),
  );
}

// A projection in two dimensions.
import { extent } from "d3-array";
import { equalScales } from "./scales.js";
import { createScatter } from "./scatter.js";

/** A scatter of the flat map that `nameOf(state)` names. Its axes have no units to show. */
export function createFlatMap(app, name, nameOf) {
  return createScatter(app, {
    name,
    uses: ({ state }) => [nameOf(state)],
    layout({ state }, { width, height }) {
      const [xAxis, yAxis] = [0, 1].map((column) => app.axis(`${nameOf(state)}:${column}`));
      const box = { left: 14, right: width - 14, top: 14, bottom: height - 14 };
      const { frames } = app.data.maps[nameOf(state)];
      const across = extent([...xAxis.extent, ...frames.flatMap((frame) => frame.slice(0, 2))]);
      const up = extent([...yAxis.extent, ...frames.flatMap((frame) => frame.slice(2))]);
      const [x, y] = equalScales([across, up], box);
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

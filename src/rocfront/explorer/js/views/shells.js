// The shell plot: which rules are still unbeaten on the held-out rows.
import { max, range } from "d3-array";
import { label, line } from "../drawing/pen.js";
import { equalScales } from "../drawing/scales.js";
import { createScatter } from "../drawing/scatter.js";
import { card } from "./card.js";

export function shellsView(app) {
  const map = app.data.maps.shells;
  if (!map) return null;
  const [xAxis, yAxis] = [0, 1].map((column) => app.axis(`shells:${column}`));
  const count = max(map.shells);
  const plot = createScatter(app, {
    name: "Shell plot",
    layout(_, { width, height }) {
      const box = { left: 14, right: width - 14, top: 12, bottom: height - 28 };
      const [x, y] = equalScales(Array(2).fill([0, count]), box);
      return [{ xAxis, yAxis, x, y, area: (width * height) / 2 }];
    },
    under(context, { theme }, [{ x, y }]) {
      const every = Math.ceil(count / 12);
      for (const shell of range(1, count + 1)) {
        const arc = range(41)
          .map((step) => (step * Math.PI) / 80)
          .map((angle) => [x(shell * Math.cos(angle)), y(shell * Math.sin(angle))]);
        line(context, arc, theme.grid);
        if ((shell - 1) % every === 0) label(context, theme, String(shell), x(shell), y(0) + 16);
      }
      label(context, theme, "shell", x(0) - 2, y(0) + 16, { align: "right" });
    },
  });
  return card({ id: "shells", title: map.title, hint: map.hint, note: map.note }, plot);
}

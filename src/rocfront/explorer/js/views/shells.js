// The shell plot: which rules are still unbeaten on the held-out rows.
import { max, range } from "d3-array";
import { label, line, title } from "../drawing/pen.js";
import { equalScales } from "../drawing/scales.js";
import { createScatter } from "../drawing/scatter.js";
import { whole } from "../format.js";
import { card } from "./card.js";

export function shellsView(app) {
  const map = app.data.maps.shells;
  if (!map) return null;
  const [xAxis, yAxis] = [0, 1].map((column) => app.axis(`shells:${column}`));
  const count = max(map.shellOf);
  const named = range(1, count + 1, Math.ceil(count / 8));
  const plot = createScatter(app, {
    name: "Shell plot",
    layout(_, { width, height }) {
      const box = { left: 44, right: width - 14, top: 12, bottom: height - 40 };
      const [x, y] = equalScales(Array(2).fill([0, count]), box);
      return [{ xAxis, yAxis, x, y, area: 4 * width * height }];
    },
    under(context, { theme }, [{ x, y }]) {
      for (const shell of range(1, count + 1)) {
        const arc = range(41)
          .map((step) => (step * Math.PI) / 80)
          .map((angle) => [x(shell * Math.cos(angle)), y(shell * Math.sin(angle))]);
        line(context, arc, theme.grid);
      }
      for (const shell of named) title(context, theme, String(shell), x(shell), y(0) + 17);
      title(context, theme, "shell", x(0) - 12, y(0) + 17, { align: "right" });
      label(context, theme, "rules", x(0) - 12, y(0) + 31, { align: "right", size: 10 });
    },
    over(context, { theme, remains }, [{ x, y }]) {
      const sizes = new Uint32Array(count + 1);
      for (let at = 0; at < remains.length; at++) sizes[map.shellOf[at]] += remains[at];
      for (const shell of named) {
        label(context, theme, whole(sizes[shell]), x(shell), y(0) + 31, { size: 10 });
      }
    },
  });
  const hint =
    "Which rules held up? On held-out rows none beats those on the inner arc; each later arc is beaten by the one before.";
  return card({ id: "shells", title: map.title, hint, note: map.note }, plot);
}

// The ROC curve of two classes, with its convex hull.
import { scaleLinear } from "d3-scale";
import { chooser } from "../dom.js";
import { disc, line, segment } from "../drawing/pen.js";
import { drawFrame } from "../drawing/scales.js";
import { createScatter } from "../drawing/scatter.js";
import { card, liveText } from "./card.js";

/** The points, less those that fall on the pixel before. */
function thinned(points) {
  let last = [-1, -1];
  return points.filter((point) => {
    const moved = Math.abs(point[0] - last[0]) + Math.abs(point[1] - last[1]) > 0.5;
    if (moved) last = point;
    return moved;
  });
}

export function rocView(app) {
  const { data } = app;
  if (data.q !== 2) return null;
  const [falseAlarm, miss] = [data.errors[1 - data.positive], data.errors[data.positive]];
  const rising = ({ state }) => state.roc === "roc";

  function layout(scene, { width, height }) {
    const xAxis = app.axis(`cell:${falseAlarm.cell}`);
    const yAxis = app.axis(`cell:${rising(scene) ? 3 * data.positive : miss.cell}`);
    const x = scaleLinear([0, 1], [64, width - 18]);
    return [{ xAxis, yAxis, x, y: scaleLinear([0, 1], [height - 50, 12]), area: 6 * width * 20 }];
  }

  const placeOn = (scene, { x, y }, alarms, misses) => [
    x(alarms),
    y(rising(scene) ? 1 - misses : misses),
  ];
  const errorsOf = (rates, member) => [falseAlarm, miss].map(({ cell }) => rates[cell][member]);

  function under(context, scene, [{ x, y }]) {
    const { theme } = scene;
    const up = rising(scene)
      ? `True positive rate\n(recall of ${data.labels[data.positive]})`
      : `False negative rate\n(${miss.name})`;
    const xAxis = { percent: true, label: `False positive rate\n(${falseAlarm.name})` };
    drawFrame(context, theme, { x, y, xAxis, yAxis: { percent: true, label: up } });
    const place = (...errors) => placeOn(scene, { x, y }, ...errors);
    const shown = (member) => place(...errorsOf(data.shown, member));
    segment(context, ...place(0, 1), ...place(1, 0), theme.faded, { dash: [4, 4] });
    for (const front of data.fronts) {
      const colour = data.fronts.length > 1 ? front.colour : theme.ink;
      const hull = Array.from(front.hull.x, (alarms, at) => place(alarms, front.hull.y[at]));
      line(context, hull, colour, { alpha: 0.6 });
      if (front.heldOut) {
        line(context, thinned(Array.from(front.sweep, shown)), colour, {
          width: 1.5,
          dash: [2, 3],
        });
      }
    }
  }

  /** Ties the chosen rule to its place on the held-out rows. */
  function over(context, scene, [panel]) {
    const { theme, chosen, front } = scene;
    if (chosen === null || !front.heldOut) return;
    const [picked, shown] = [data.selection, data.shown].map((rates) =>
      placeOn(scene, panel, ...errorsOf(rates, chosen)),
    );
    segment(context, ...picked, ...shown, theme.ink);
    disc(context, ...shown, 3.5, theme.ink, theme.card);
  }

  const forms = [
    ["roc", "ROC"],
    ["errors", "FNR against FPR"],
  ];
  const hint = (scene) =>
    `Each dot is a rule; the ${rising(scene) ? "top" : "bottom"} left is best. Click one, or drag a box to set limits.`;
  const plot = createScatter(app, {
    name: "ROC curve",
    uses: ({ state }) => [state.roc],
    layout,
    under,
    over,
  });
  plot.classList.add("roomy");
  return card(
    {
      id: "roc",
      title: "ROC curve",
      hint: liveText(app, hint),
      controls: [chooser(app, "roc", "Form of the curve", forms)],
      note: data.fronts[0].heldOut
        ? "Dots and their convex hull are on the selection rows. Dotted: the same rules on held-out rows."
        : "Dots and their convex hull are in-sample.",
    },
    plot,
  );
}

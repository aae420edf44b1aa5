// Pairwise plots, of the error rates or of the rules' own parameters.
import { chooser } from "../dom.js";
import { drawFrame, rateScale, spanScale } from "../drawing/scales.js";
import { createScatter } from "../drawing/scatter.js";
import { card, liveText } from "./card.js";

const MOST_AXES = 6;
const GAP = 18;
const LEAST_PANEL_WIDTH = 100;

export function pairsView(app) {
  const { data } = app;
  const hasParameters = data.fronts.some(({ parameters }) => parameters.length);
  if (data.q === 2 && !hasParameters) return null;
  const ofParameters = ({ state, front }) =>
    front.parameters.length > 0 && (data.q === 2 || state.pairs === "parameters");

  /** The grid's cells, as [column, row, x key, y key]. */
  function cells(scene, width = Infinity) {
    const most = Math.max(3, Math.min(MOST_AXES, Math.floor(width / LEAST_PANEL_WIDTH)));
    const rates = scene.state.axes.slice(0, most).map((index) => data.errors[index].key);
    const own = scene.front.parameters.map((_, at) => `parameter:${scene.state.front}:${at}`);
    if (ofParameters(scene) && own.length === 1) {
      return rates.slice(0, 2).map((key, column) => [column, 0, own[0], key]);
    }
    const keys = ofParameters(scene) ? own.slice(0, most) : rates;
    return keys.flatMap((up, row) =>
      keys.slice(0, row).map((across, column) => [column, row - 1, across, up]),
    );
  }

  function layout(scene, { width, height }) {
    const grid = cells(scene, width);
    const [columns, rows] = grid.at(-1).map((last) => last + 1);
    // Panels in a single row have different vertical axes, so each needs room for its own.
    const [gap, left, bottom] = [{ 1: 84, 2: 30 }[rows] ?? GAP, 66, height - 50];
    const [wide, tall] = [(width - left - 14 + gap) / columns, (bottom - 10 + GAP) / rows];
    const scale = (axis, range) =>
      axis.percent
        ? rateScale(data.q === 2 ? "linear" : scene.state.scale, range)
        : spanScale(axis.extent, range);
    return grid.map(([column, row, across, up]) => {
      const [xAxis, yAxis] = [app.axis(across), app.axis(up)];
      const x = scale(xAxis, [left + column * wide, left + (column + 1) * wide - gap]);
      const y = scale(yAxis, [10 + (row + 1) * tall - GAP, 10 + row * tall]);
      const frame = { below: row === rows - 1, beside: column === 0 || rows === 1 };
      return { xAxis, yAxis, x, y, frame: { ...frame, size: rows > 2 ? 10 : 11 } };
    });
  }

  const plot = createScatter(app, {
    name: "Pairwise plots",
    uses: ({ state }) => [state.axes, state.scale, state.pairs, state.front],
    layout,
    under(context, { theme }, panels) {
      for (const panel of panels) drawFrame(context, theme, panel, panel.frame);
    },
  });
  app.subscribe((scene) => plot.classList.toggle("tall", cells(scene).length > 3));

  const kinds = [
    ["rates", "Rates"],
    ["parameters", "Parameters"],
  ];
  const hint = (scene) => {
    if (ofParameters(scene))
      return `${scene.front.parameterHint} Drag a box to keep what is in it.`;
    return `Each panel sets two mistakes against each other, in %; an empty corner is a mix that no rule offers. It shows the first axes above, as many as fit.`;
  };
  return card(
    {
      id: "pairs",
      title: data.q === 2 ? "Inside the rules" : "Two at a time",
      hint: liveText(app, hint),
      controls: data.q > 2 && hasParameters ? [chooser(app, "pairs", "What to plot", kinds)] : [],
      wide: true,
    },
    plot,
  );
}

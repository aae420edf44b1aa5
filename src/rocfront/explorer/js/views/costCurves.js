// Cost curves: the cost of the best rule, as the weight moves from some mistakes to another.
import { bisectRight, max, range, sum } from "d3-array";
import { scaleLinear } from "d3-scale";
import { chooser } from "../dom.js";
import { drawKnees } from "../drawing/markers.js";
import { label, line, segment } from "../drawing/pen.js";
import { createPlot } from "../drawing/plot.js";
import { drawFrame, rateScale } from "../drawing/scales.js";
import { card, liveText } from "./card.js";

const PIXELS_PER_STEP = 10;

export function costCurvesView(app) {
  const { data } = app;
  const several = data.fronts.length > 1;
  let [x, y] = [null, null];
  const errorOf = (curve) => data.errors[curve.error];
  const focusOf = ({ front, state }) => front.curves[state.curve];

  /** One rule's cost between two shares: a straight line, unless the scale is stretched. */
  function straight(start, end, from = 0, to = 1) {
    const steps = Math.ceil((x(to) - x(from)) / PIXELS_PER_STEP) || 1;
    return range(steps + 1)
      .map((step) => x(from) + (step / steps) * (x(to) - x(from)))
      .map((across) => [across, y(start + x.invert(across) * (end - start))]);
  }
  const pieceOf = ({ edges }, { start, end }, piece) =>
    straight(start[piece], end[piece], edges[piece], edges[piece + 1]);
  const pathOf = (curve, ends) =>
    range(curve.members.length).flatMap((piece) => pieceOf(curve, ends, piece));

  /** The curve is strong where its rule remains, and grey where that is ruled out. */
  function drawPaid(context, { theme, remains }, curve, colour) {
    let stretch = [];
    for (const [piece, member] of curve.members.entries()) {
      stretch = [...stretch.slice(-1), ...pieceOf(curve, curve.paid, piece)];
      line(context, stretch, member < 0 || remains[member] ? colour : theme.line, { width: 2.25 });
    }
  }

  /** The curve in focus, as [curve, colour]; where there are several fronts, last after theirs. */
  function boldCurves(scene) {
    const { theme, state, front } = scene;
    if (!several)
      return [[focusOf(scene), data.q === 2 ? theme.ink : errorOf(focusOf(scene)).colour]];
    const fronts = [...data.fronts.filter((other) => other !== front), front];
    return fronts.map(({ curves, colour }) => [curves[state.curve], colour]);
  }

  function draw(context, scene, { width, height }) {
    const { theme, front } = scene;
    const focus = focusOf(scene);
    const bold = boldCurves(scene);
    const thin = several ? [] : front.curves.filter((curve) => curve !== focus);
    const shown = [...thin, ...bold.map(([curve]) => curve)];
    x = rateScale(front.stretchedCurves ? "root" : "linear", [56, width - 18]);
    y = scaleLinear([0, 1.2 * max(shown, ({ peak }) => peak) || 0.1], [height - 50, 12]).nice();
    const xAxis = { percent: true, label: `Share of the weight on\n${errorOf(focus).name}` };
    drawFrame(context, theme, { x, y, xAxis, yAxis: { label: "Normalised expected cost" } });
    if (focus.rawBayes) {
      const path = Array.from(focus.rawBayes, (cost, at) => [
        x(at / (focus.rawBayes.length - 1)),
        y(cost),
      ]);
      withinFrame(context, () => line(context, path, theme.line, { width: 1.5 }));
    }
    const alpha = thin.length > 20 ? 0.2 : 0.55;
    for (const curve of thin) {
      line(context, pathOf(curve, curve.paid), errorOf(curve).colour, { alpha });
    }
    for (const [curve, colour] of front.heldOut ? bold : []) {
      line(context, pathOf(curve, curve.promised), colour, { dash: [2, 3] });
    }
  }

  function withinFrame(context, paint) {
    context.save();
    context.beginPath();
    context.rect(x(0), y.range()[1], x(1) - x(0), y(0) - y.range()[1] + 1);
    context.clip();
    paint();
    context.restore();
  }

  function drawRule(context, focus, member, colour, width) {
    const rates = data.errors.map(({ cell }) => data.shown[cell][member]);
    const others = (sum(rates) - rates[focus.error]) / (rates.length - 1);
    const path = straight(others, rates[focus.error]);
    withinFrame(context, () => line(context, path, colour, { width, dash: [7, 4] }));
  }

  const shareOf = (scene) => scene.weights[errorOf(focusOf(scene)).cell] / sum(scene.weights);

  function mark(context, scene) {
    const { theme, chosen } = scene;
    const focus = focusOf(scene);
    for (const [curve, colour] of boldCurves(scene)) drawPaid(context, scene, curve, colour);
    if (chosen !== null) drawRule(context, focus, chosen, theme.ink, 1.25);
    if (data.q === 2 && Number.isFinite(shareOf(scene))) {
      const [at, top] = [x(shareOf(scene)), y.range()[1]];
      segment(context, at, y(0), at, top, theme.muted);
      const [align, shift] = shareOf(scene) > 0.6 ? ["right", -6] : ["left", 6];
      label(context, theme, "your costs", at + shift, top + 8, { align, backed: true });
    }
    const spotOf = ([share, cost]) => (cost <= y.domain()[1] ? [x(share), y(cost)] : null);
    drawKnees(context, scene, focus.kneeSpots.map(spotOf));
    if (app.hovered !== null) {
      drawRule(context, focus, app.hovered, theme.colourOf(app.hovered), 2);
    }
  }

  const shareAt = ([across]) => Math.max(0.005, Math.min(0.995, x.invert(across)));

  function memberFor(share) {
    const { edges, members } = focusOf(app.scene);
    const member = members[bisectRight(edges, share) - 1];
    return member >= 0 ? member : null;
  }

  /** With two classes a place on the axis is a cost ratio; with more, only a rule to look at. */
  let lastShare = 0.5;
  function moveTo(share) {
    const { priors } = app.scene;
    const { error } = focusOf(app.scene);
    const ratio = (share / (1 - share)) * (priors[1 - error] / priors[error]);
    const rounded = (cost) => (cost > 1 ? Number(cost.toPrecision(3)) : null);
    lastShare = share;
    if (data.q > 2) {
      if (memberFor(share) !== null) app.pin(memberFor(share));
    } else if (ratio > 0 && Number.isFinite(ratio)) {
      const cleared = Object.fromEntries(data.cells.map(({ index }) => [index, null]));
      app.edit("costs", { ...cleared, [1 - error]: rounded(1 / ratio), [error]: rounded(ratio) });
    }
  }

  const plot = createPlot(app, {
    name: "Cost curve",
    keys: "Left and right arrows move the weight.",
    uses: ({ state }) => [state.front, state.curve],
    draw,
    mark,
    memberAt: (point) => memberFor(shareAt(point)),
    click: (point) => moveTo(shareAt(point)),
    drag: () => (point) => moveTo(shareAt(point)),
    arrow([dx]) {
      const share = data.q === 2 ? shareOf(app.scene) : lastShare;
      moveTo(shareAt([x(Math.max(0, share + 0.02 * dx))]));
    },
  });
  plot.classList.toggle("roomy", data.q === 2);
  const rates = data.errors.map(({ index, name }) => [index, name]);
  const note = (scene) =>
    [
      scene.front.heldOut
        ? "Bold: on held-out rows. Dotted: on selection rows."
        : "Bold: in-sample.",
      "Dashed: the chosen rule.",
      focusOf(scene).rawBayes && "Thin grey: the Bayes rule on the raw scores.",
      data.q > 2 && !several && "Faint: other mistakes.",
    ]
      .filter(Boolean)
      .join(" ");
  return card(
    {
      id: "costs",
      title: data.q === 2 ? "Cost curve" : "Cost curves",
      hint:
        data.q === 2
          ? "What the best rule costs at each balance of the two mistakes; lower is better. Click to set the costs."
          : "What the best rule costs as one mistake comes to outweigh all the others; lower is better.",
      controls: data.q === 2 ? [] : [chooser(app, "curve", "Mistake", rates, { compact: true })],
      note: liveText(app, note),
    },
    plot,
  );
}

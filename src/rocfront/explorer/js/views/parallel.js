// Parallel coordinates: one axis for each kind of mistake, one line for each rule.
import { leastIndex, max, range } from "d3-array";
import { chooser, element } from "../dom.js";
import { stepAlong } from "../drawing/gestures.js";
import { createLineLayer } from "../drawing/lines.js";
import { drawKnees } from "../drawing/markers.js";
import { crisp, disc, label, line, segment } from "../drawing/pen.js";
import { changeDetector, createPlot } from "../drawing/plot.js";
import { brushedRange, pixelsOf, rateScale } from "../drawing/scales.js";
import { percent, tickLabel } from "../format.js";
import { axisHeadings, axisPicker } from "./axisControls.js";
import { card, liveText } from "./card.js";

const GUTTER = 34;
const GRIP = 16;
const LETTERS_SHOWN = 10;

/** Enough room between axes for the start of the names, and to tell the classes apart by it. */
function leastSpacing(classes) {
  const tellsApart = (letters) =>
    new Set(classes.map((name) => name.slice(0, letters))).size === classes.length;
  const fewest = Math.min(
    max(classes, (name) => name.length),
    LETTERS_SHOWN,
  );
  return 24 + 6.5 * (range(Math.max(fewest, 4), 18).find(tellsApart) ?? 18);
}

export function parallelView(app) {
  const { data } = app;
  if (data.q === 2) return null;
  const ruledOut = createLineLayer({ complete: false });
  const remaining = createLineLayer({ complete: true });
  let [errors, xs, y] = [[], [], null];
  const [backdropIsStale, linesAreStale] = [changeDetector(), changeDetector()];
  const pathOf = (member, rates = data.selection) =>
    errors.map(({ cell }, axis) => [xs[axis], y(rates[cell][member])]);

  function drawLines({ state, theme, remains, remainingInAll }, size) {
    const columns = errors.map(({ cell }) => data.selection[cell]);
    const yOf = (axis, member) => y(columns[axis][member]);
    const layout = [state.axes, state.scale, size.width, size.height, theme.card];
    ruledOut.canvas.hidden = remainingInAll === data.size;
    if (backdropIsStale(layout)) {
      ruledOut.draw(data.order, size, { xs, yOf, colourOf: () => theme.faded });
    }
    if (linesAreStale([...layout, state.colour, remains])) {
      const members = data.order.filter((member) => remains[member]);
      remaining.draw(members, size, { xs, yOf, colourOf: theme.colourOf });
    }
  }

  function draw(context, scene, size) {
    const { state, theme } = scene;
    errors = state.axes.map((index) => data.errors[index]);
    xs = errors.map((_, axis) => GUTTER + ((axis + 0.5) * (size.width - GUTTER)) / errors.length);
    y = rateScale(state.scale, [size.height - 12, 12]);
    for (const tick of y.ticks(5)) {
      segment(context, GUTTER + 6, crisp(y(tick)), size.width, crisp(y(tick)), theme.grid);
      label(context, theme, tickLabel(tick, true), GUTTER, y(tick), { align: "right" });
    }
  }

  function drawAxes(context, { state, theme }) {
    for (const [axis, { key }] of errors.entries()) {
      const x = crisp(xs[axis]);
      segment(context, x, y(0), x, y(1), theme.muted);
      if (!state.ranges[key]) continue;
      const [top, bottom] = pixelsOf(y, state.ranges[key]);
      context.beginPath();
      context.roundRect(x - 7, top - 1.5, 14, bottom - top + 3, 3);
      Object.assign(context, { fillStyle: `${theme.ink}22`, strokeStyle: theme.ink, lineWidth: 1 });
      context.fill();
      context.stroke();
    }
  }

  /** Each letter sits at its own distance along the picture, so that none hides another. */
  const kneeSpots = ({ front, remains }) =>
    front.knees.map((member, rank) => {
      const along = ((rank + 0.5) / front.knees.length) * (errors.length - 1);
      const gap = Math.floor(along);
      const share = 0.3 + 0.4 * (along - gap);
      const [from, to] = pathOf(member).slice(gap, gap + 2);
      return remains[member] ? from.map((start, at) => start + share * (to[at] - start)) : null;
    });

  function drawRule(context, theme, member, colour, width) {
    line(context, pathOf(member), theme.card, { width: width + 3, alpha: 0.85 });
    line(context, pathOf(member), colour, { width });
  }

  function mark(context, scene, size) {
    const { theme, chosen, front } = scene;
    drawLines(scene, size);
    drawAxes(context, scene);
    for (const member of front.knees.filter((knee) => scene.remains[knee])) {
      line(context, pathOf(member), theme.ink, { alpha: 0.5 });
    }
    for (const other of scene.outcomes) {
      if (other.front === front || other.chosen === null) continue;
      drawRule(context, theme, other.chosen, other.front.colour, 2.5);
    }
    if (chosen !== null) {
      if (front.heldOut) {
        line(context, pathOf(chosen, data.shown), theme.ink, { width: 1.5, dash: [2, 4] });
      }
      drawRule(context, theme, chosen, theme.ink, 2.5);
    }
    drawKnees(context, scene, kneeSpots(scene));
    for (const [axis, [x, top]] of (chosen === null ? [] : pathOf(chosen)).entries()) {
      disc(context, x, top, 4.5, errors[axis].colour, theme.ink, 1.8);
      const text = percent(data.selection[errors[axis].cell][chosen]);
      const style = { colour: theme.ink, weight: 600, backed: true };
      label(context, theme, text, x, top + (top < 30 ? 15 : -14), style);
    }
    if (app.hovered !== null) {
      drawRule(context, theme, app.hovered, theme.colourOf(app.hovered), 2);
    }
  }

  const nearestAxis = (x) => leastIndex(xs, (position) => Math.abs(position - x));

  function memberAt([x, height]) {
    const gap = xs.findLastIndex((position) => position < x);
    if (gap < 0 || gap >= xs.length - 1) return null;
    const share = (x - xs[gap]) / (xs[gap + 1] - xs[gap]);
    const [from, to] = [gap, gap + 1].map((axis) => data.selection[errors[axis].cell]);
    let [best, least] = [null, 5];
    for (let member = 0; member < data.size; member++) {
      if (!app.scene.remains[member]) continue;
      const distance = Math.abs((1 - share) * y(from[member]) + share * y(to[member]) - height);
      if (distance < least) [best, least] = [member, distance];
    }
    return best;
  }

  /** Dragging an end of a brush moves that end; anywhere else starts a new brush. */
  function drag([x, start]) {
    const { key } = errors[nearestAxis(x)];
    const ends = app.state.ranges[key] ? pixelsOf(y, app.state.ranges[key]) : [];
    const held = ends.findIndex((end) => Math.abs(end - start) < 6);
    const anchor = held < 0 ? start : ends[1 - held];
    return ([, now]) => app.edit("ranges", { [key]: brushedRange(y, anchor, now) });
  }

  function click(point) {
    const axis = nearestAxis(point[0]);
    const { key } = errors[axis];
    if (Math.abs(xs[axis] - point[0]) < GRIP && app.state.ranges[key]) {
      app.edit("ranges", { [key]: null });
    } else if (memberAt(point) !== null) {
      app.pin(memberAt(point));
    }
  }

  const [headings, spacing] = [axisHeadings(app), leastSpacing(data.labels)];
  const sheet = element("div.parallel", { "--gutter": `${GUTTER}px` }, headings);
  app.subscribe(({ state }) => {
    sheet.style.minWidth = `${GUTTER + spacing * state.axes.length}px`;
  });
  sheet.append(
    createPlot(app, {
      name: "Parallel coordinates",
      keys: "Arrow keys step through the rules along the first axis.",
      arrow: ([dx, dy]) => stepAlong(app, data.selection[errors[0].cell], dx || -dy),
      layers: [ruledOut.canvas, remaining.canvas],
      uses: ({ state }) => [state.axes, state.scale],
      ...{ draw, mark, memberAt, drag, click },
    }),
  );
  const scales = [
    ["root", "Stretch small rates"],
    ["linear", "Linear"],
  ];
  const rivals = data.fronts.length > 1 ? " Bold in colour: each other model's rule." : "";
  const note = ({ front }) =>
    front.heldOut
      ? `Lines are rates on the selection rows. Bold: the chosen rule. Dotted: the same on held-out rows.${rivals}`
      : `Lines are in-sample rates. Bold: the chosen rule.${rivals}`;
  return card(
    {
      id: "parallel",
      title: "Every trade-off",
      hint: "Each line is one rule. Lower is better, but none is lowest on every mistake. Drag along an axis to set a limit.",
      controls: [chooser(app, "scale", "Scale of the rates", scales), axisPicker(app)],
      note: liveText(app, note),
      wide: true,
    },
    element("div.scrolls", {}, sheet),
  );
}

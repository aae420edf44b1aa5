// The cost triangle of three classes: the best rule, and its cost, for every mix of the classes.
import { extent, groups, least, leastIndex, range, sort, sum } from "d3-array";
import { chooser } from "../dom.js";
import { drawKnees, drawRing } from "../drawing/markers.js";
import { colourBar, disc, label, polygon, title } from "../drawing/pen.js";
import { createPlot } from "../drawing/plot.js";
import { equalScales } from "../drawing/scales.js";
import { blend } from "../drawing/theme.js";
import { figure } from "../format.js";
import { card, liveText } from "./card.js";

const HEIGHT = Math.sqrt(3) / 2;
const CORNERS = [
  [0, 0],
  [1, 0],
  [0.5, HEIGHT],
];
const BANDS = 9;
const pointOf = (mix) => [0, 1].map((at) => sum(mix, (share, truth) => share * CORNERS[truth][at]));
const mixAt = ([across, up]) => [
  1 - across - up / HEIGHT / 2,
  across - up / HEIGHT / 2,
  up / HEIGHT,
];

/** Returns a function from a share of the range of costs to its band's colour. */
function shading({ card, dark }) {
  const bands = range(BANDS).map((band) =>
    blend(card, dark ? "#9db8ff" : "#27408b", 0.1 + (0.8 * band) / (BANDS - 1)),
  );
  return (share) => bands[Math.min(Math.floor(share * BANDS), BANDS - 1)];
}

/** The cells in level rows, each from left to right. */
function inRows(cells, centres) {
  const rows = groups(range(cells.length), (cell) => extent(cells[cell], ([, up]) => up).join());
  return rows.map(([, row]) => sort(row, (cell) => centres[cell][0]));
}

/** The corners of the strip from one cell of a row to a later one. */
function strip(first, last) {
  const [[a, b], [c, d]] = [
    [first, 1],
    [last, -1],
  ].map(([cell, side]) =>
    extent(cell, ([, up]) => up).map((level) =>
      least(
        cell.filter(([, up]) => up === level),
        ([across]) => side * across,
      ),
    ),
  );
  return [a, b, d, c];
}

export function triangleView(app) {
  const { data } = app;
  if (!data.triangleCells) return null;
  const corners = data.triangleCells;
  const cells = range(corners.length / 6).map((cell) =>
    range(3).map((corner) => corners.subarray(6 * cell + 2 * corner, 6 * cell + 2 * corner + 2)),
  );
  const centres = cells.map((cell) => [0, 1].map((at) => sum(cell, (point) => point[at]) / 3));
  const rows = inRows(cells, centres);
  const [low, high] = extent(data.fronts.flatMap(({ triangle }) => extent(triangle.costs)));
  let [x, y] = [null, null];
  const toScreen = (point) => [x(point[0]), y(point[1])];
  const fromScreen = (point) => [x.invert(point[0]), y.invert(point[1])];

  /** Returns a function from a cell to its colour. */
  function colouring({ state, theme, front, remains }) {
    const { members, costs } = front.triangle;
    const shade = shading(theme);
    // Neighbouring rules of one type differ in tint, so that their borders show.
    const tinted = (member) =>
      blend(data.errorColours[data.types[member]], theme.card, 0.4 * ((member * 0.618034) % 1));
    return (cell) => {
      const member = members[cell];
      if (member >= 0 && !remains[member]) return theme.wash;
      if (state.triangle === "cost") return shade((costs[cell] - low) / (high - low || 1));
      return member < 0 ? theme.line : tinted(member);
    };
  }

  function draw(context, scene, { width, height }) {
    const { theme, state } = scene;
    const box = { left: 20, right: width - 20, top: 22, bottom: height - 46 };
    [x, y] = equalScales(
      [
        [0, 1],
        [0, HEIGHT],
      ],
      box,
    );
    // Neighbours of one colour are drawn as one strip, which is far quicker.
    const fillOf = colouring(scene);
    context.lineJoin = "bevel";
    for (const row of rows) {
      const fills = row.map(fillOf);
      for (let first = 0, last = 0; last < row.length; last++) {
        if (fills[last + 1] === fills[last]) continue;
        polygon(context, strip(cells[row[first]], cells[row[last]]).map(toScreen), fills[last]);
        first = last + 1;
      }
    }
    polygon(context, CORNERS.map(toScreen), null, theme.line);
    for (const [truth, align] of ["left", "right", "center"].entries()) {
      const [across, up] = toScreen(CORNERS[truth]);
      const at = [across + [-12, 12, 0][truth], up + (truth === 2 ? -12 : 13)];
      title(context, theme, `all ${data.labels[truth]}`, ...at, { align, room: width / 2 - 20 });
    }
    if (state.triangle === "cost") {
      const ends = [`cost ${figure(low)}`, figure(high)];
      colourBar(context, theme, shading(theme), ends, width / 2 - 40, height - 10, 108);
    } else label(context, theme, "each patch is one rule", width / 2, height - 10);
  }

  function mark(context, scene) {
    const { theme, front, priors } = scene;
    for (const centre of centres.filter(
      (_, cell) => front.triangle.members[cell] === app.hovered,
    )) {
      disc(context, ...toScreen(centre), 1.5, theme.ink);
    }
    const mix = toScreen(pointOf(priors));
    drawRing(context, theme, mix);
    drawKnees(context, scene, front.triangle.kneeSpots.map(toScreen), { avoid: [mix] });
  }

  function moveTo(point) {
    const mix = mixAt(point).map((share) => Math.max(share, 0.01));
    const [first, second] = mix.map((share) => Number((share / sum(mix)).toFixed(2)));
    app.edit("priors", { 0: first, 1: second, 2: null });
  }

  function memberAt(point) {
    const [across, up] = fromScreen(point);
    if (mixAt([across, up]).some((share) => share < 0)) return null;
    const cell = leastIndex(centres, (centre) => Math.hypot(centre[0] - across, centre[1] - up));
    const member = app.scene.front.triangle.members[cell];
    return member < 0 ? null : member;
  }

  const kinds = [
    ["cost", "Cost"],
    ["rule", "Rule"],
  ];
  const note = ({ front }) =>
    `Every mistake costs 1 here, ${front.heldOut ? "on held-out rows" : "in-sample"}. The ring is your class mix.`;
  return card(
    {
      id: "triangle",
      title: "Cost triangle",
      hint: "Each point is a mix of the three classes, coloured by its best rule or that rule's cost. Click to set the mix.",
      controls: [chooser(app, "triangle", "What gives the colour", kinds)],
      note: liveText(app, note),
    },
    createPlot(app, {
      name: "Cost triangle",
      keys: "Arrow keys move the class mix.",
      uses: ({ state, remains }) => [state.front, state.triangle, remains],
      draw,
      mark,
      memberAt,
      click: (point) => moveTo(fromScreen(point)),
      drag: () => (point) => moveTo(fromScreen(point)),
      arrow([dx, dy]) {
        const [across, up] = pointOf(app.scene.priors);
        moveTo([across + 0.03 * dx, up - 0.03 * dy]);
      },
    }),
  );
}

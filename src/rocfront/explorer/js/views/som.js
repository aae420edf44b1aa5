// The self-organising map, twice: coloured by kind of mistake, and as a U-matrix.
import { extent, leastIndex, range } from "d3-array";
import { chooser } from "../dom.js";
import { drawMarkers } from "../drawing/markers.js";
import { colourBar, label, polygon } from "../drawing/pen.js";
import { createPlot } from "../drawing/plot.js";
import { equalScales } from "../drawing/scales.js";
import { blend } from "../drawing/theme.js";
import { figure } from "../format.js";
import { card, liveText } from "./card.js";

const RADIUS = 1 / Math.sqrt(3);

function toggle(app, unit) {
  const { units } = app.state;
  if (!app.data.som.unitOf.includes(unit)) return;
  app.condition({
    units: units.includes(unit) ? units.filter((each) => each !== unit) : [...units, unit],
  });
}

/** `fillOf(scene, unit)` colours a hexagon, which shrinks with the share of its rules that remain. */
function hexagonPlot(app, name, fillOf, drawKey) {
  const { som } = app.data;
  const units = range(som.x.length);
  let [x, y] = [null, null];
  let cursor = 0;
  const hexagon = (unit, size) =>
    range(6)
      .map((corner) => ((corner + 0.5) * Math.PI) / 3)
      .map((angle) => [
        x(som.x[unit] + size * RADIUS * Math.cos(angle)),
        y(som.y[unit] + size * RADIUS * Math.sin(angle)),
      ]);
  const unitAt = (across, up) => {
    const distance = (unit) => Math.hypot(som.x[unit] - across, som.y[unit] - up);
    const unit = leastIndex(units, distance);
    return distance(unit) <= RADIUS ? unit : null;
  };
  const unitUnder = (point) => unitAt(x.invert(point[0]), y.invert(point[1]));

  function draw(context, scene, { width, height }) {
    const spans = [som.x, som.y].map((values) => extent(values));
    const box = { left: 4, right: width - 4, top: 4, bottom: height - 28 };
    [x, y] = equalScales(
      spans.map(([low, high]) => [low - RADIUS, high + RADIUS]),
      box,
    );
    const [held, kept] = [units.map(() => 0), units.map(() => 0)];
    for (let member = 0; member < som.unitOf.length; member++) {
      held[som.unitOf[member]]++;
      kept[som.unitOf[member]] += scene.remains[member];
    }
    const filtered = scene.remainingInAll < app.data.size;
    for (const unit of units) {
      const share = held[unit] ? kept[unit] / held[unit] : Number(!filtered);
      const size = share ? 0.93 * (0.25 + 0.75 * Math.sqrt(share)) : 0;
      if (share < 1) polygon(context, hexagon(unit, 0.93), scene.theme.wash, scene.theme.grid);
      if (size) polygon(context, hexagon(unit, size), fillOf(scene, unit));
    }
    drawKey(context, scene.theme, width, height - 10);
  }

  function mark(context, scene) {
    const { state, theme } = scene;
    for (const unit of state.units) polygon(context, hexagon(unit, 1), null, theme.ink, 2);
    if (plot.matches(":focus-visible")) polygon(context, hexagon(cursor, 0.7), null, theme.ink, 3);
    const place = (member) => [x(som.x[som.unitOf[member]]), y(som.y[som.unitOf[member]])];
    drawMarkers(context, scene, app.hovered, place);
  }

  const plot = createPlot(app, {
    name,
    keys: "Arrow keys move between hexagons; Enter selects one.",
    uses: ({ remains, state }) => [remains, state.categories],
    draw,
    mark,
    click: (point) => unitUnder(point) !== null && toggle(app, unitUnder(point)),
    drag: () => (point) => {
      const unit = unitUnder(point);
      if (unit !== null && !app.state.units.includes(unit)) toggle(app, unit);
    },
    arrow([dx, dy]) {
      const next = cursor + dx - dy * som.columns;
      if (next in units) cursor = next;
      app.update({});
    },
  });
  plot.addEventListener("keydown", ({ key }) => key === "Enter" && toggle(app, cursor));
  for (const type of ["focus", "blur"]) plot.addEventListener(type, () => app.update({}));
  return plot;
}

export function categoryMapView(app) {
  const { som, errorColours } = app.data;
  if (!som) return null;
  const kinds = [
    ["worst", "Worst"],
    ["best", "Best"],
  ];
  const hint = ({ state }) =>
    `Each hexagon holds similar rules, coloured by the mistake they make ${state.categories === "worst" ? "most" : "least"}${state.colour === "front" ? ", as in the matrix" : ""}. Click hexagons to keep them.`;
  const key = "a hexagon shrinks as its rules are ruled out";
  return card(
    {
      id: "categories",
      title: "Self-organising map",
      hint: liveText(app, hint),
      controls: [chooser(app, "categories", "Rate that gives the colour", kinds)],
      note: som.note,
    },
    hexagonPlot(
      app,
      "Category map",
      ({ state }, unit) => errorColours[som[state.categories][unit]],
      (context, theme, width, y) => label(context, theme, key, width / 2, y),
    ),
  );
}

export function uMatrixView(app) {
  const { som } = app.data;
  if (!som) return null;
  const [low, high] = extent(som.uMatrix);
  const shade = (theme, share) => blend(theme.card, theme.ink, 0.1 + 0.75 * share);
  const ends = [`alike ${figure(low)}`, `${figure(high)} unlike`];
  return card(
    {
      id: "u-matrix",
      title: "U-matrix",
      hint: "The same hexagons, shaded by distance from their neighbours: strong ridges part families of rules.",
      note: som.note,
    },
    hexagonPlot(
      app,
      "U-matrix",
      ({ theme }, unit) => shade(theme, (som.uMatrix[unit] - low) / (high - low || 1)),
      (context, theme, width, y) =>
        colourBar(context, theme, (share) => shade(theme, share), ends, width / 2 - 50, y, 100),
    ),
  );
}

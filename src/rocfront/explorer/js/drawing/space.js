// A three-dimensional scatter that turns when dragged.
import { greatest, least, ticks } from "d3-array";
import { button } from "../dom.js";
import { tickLabel } from "../format.js";
import { boxOf, camera } from "./camera.js";
import { label, polygon, segment, title } from "./pen.js";
import { equalScales } from "./scales.js";
import { createScatter } from "./scatter.js";

const DEGREES_PER_PIXEL = 0.5;
const DEGREES_PER_KEY = 10;
const TOP_DOWN = [0, 90];
const OBLIQUE = [35, 22];

const corners = (sides) =>
  sides[0].flatMap((x) => sides[1].flatMap((y) => sides[2].map((z) => [x, y, z])));

/** The three far walls of the box, with their grid lines. */
function drawWalls(context, theme, sides, view, project) {
  for (const [normal, ends] of sides.entries()) {
    const [first, second] = [(normal + 1) % 3, (normal + 2) % 3];
    const far = greatest(ends, (end) => view(...[0, 0, 0].with(normal, end))[2]);
    const at = (u, v) => project([0, 0, 0].with(normal, far).with(first, u).with(second, v));
    const [[u0, u1], [v0, v1]] = [sides[first], sides[second]];
    polygon(context, [at(u0, v0), at(u1, v0), at(u1, v1), at(u0, v1)], theme.wash, theme.faded);
    for (const u of ticks(u0, u1, 4)) segment(context, ...at(u, v0), ...at(u, v1), theme.grid);
    for (const v of ticks(v0, v1, 4)) segment(context, ...at(u0, v), ...at(u1, v), theme.grid);
  }
}

/** Ticks and a title along the outermost edge of the box in each direction. */
function drawEdgeLabels(context, theme, map, project) {
  const { sides, centre } = boxOf(map);
  const [middleX, middleY] = project(centre);
  for (const [along, [low, high]] of sides.entries()) {
    const middles = corners(sides).map((corner) => corner.with(along, centre[along]));
    const edge = least(middles, (point) => (along === 2 ? project(point)[0] : -project(point)[1]));
    const [[x0, y0], [x1, y1]] = [low, high].map((end) => project(edge.with(along, end)));
    const length = Math.hypot(x1 - x0, y1 - y0);
    if (length < 50) continue;
    const [x, y] = project(edge);
    const side = Math.sign((y1 - y0) * (x - middleX) - (x1 - x0) * (y - middleY)) || 1;
    const [outX, outY] = [(side * (y1 - y0)) / length, (-side * (x1 - x0)) / length];
    for (const tick of ticks(low, high, length / 55)) {
      if (along === 2 && tick === low) continue;
      const [tickX, tickY] = project(edge.with(along, tick));
      label(context, theme, tickLabel(tick), tickX + 13 * outX, tickY + 11 * outY, { size: 10 });
    }
    const angle = Math.abs(x1 - x0) < 1 ? -Math.PI / 2 : Math.atan((y1 - y0) / (x1 - x0));
    const options = { angle, room: length + 30 };
    title(context, theme, map.axisNames[along], x + 31 * outX, y + 29 * outY, options);
  }
}

/** Shows the map called `mapName`, from the angles kept in the state under `anglesKey`. */
export function createSpace(app, mapName, anglesKey) {
  const map = app.data.maps[mapName];
  const { sides } = boxOf(map);
  const turnBy = ([yaw, pitch], dx, dy) =>
    app.update({
      [anglesKey]: [Math.round(yaw + dx) % 360, Math.max(0, Math.min(90, Math.round(pitch + dy)))],
    });
  let sorted = { depth: null, order: null };

  const plot = createScatter(app, {
    name: map.title,
    keys: "Arrow keys turn the view.",
    arrow: ([dx, dy]) => turnBy(app.state[anglesKey], DEGREES_PER_KEY * dx, DEGREES_PER_KEY * dy),
    drag([startX, startY], event) {
      const angles = app.state[anglesKey];
      if (event.shiftKey) return undefined;
      return ([x, y]) =>
        turnBy(angles, DEGREES_PER_PIXEL * (x - startX), DEGREES_PER_PIXEL * (y - startY));
    },
    layout({ state }, { width, height }) {
      const angles = state[anglesKey];
      const [xAxis, yAxis, depth] = [0, 1, 2].map((column) =>
        app.axis([mapName, column, ...angles].join(":")),
      );
      if (sorted.depth !== depth) {
        const order = app.data.order.toSorted((a, b) => depth.values[b] - depth.values[a]);
        sorted = { depth, order };
      }
      // Room for any yaw, so that the picture keeps its size while it turns.
      const [long, wide, tall] = sides.map(([low, high]) => (high - low) / 2 / boxOf(map).radius);
      const [reach, tilt] = [Math.hypot(long, wide), (angles[1] * Math.PI) / 180];
      const rise = angles[1] === 90 ? reach : reach * Math.sin(tilt) + tall * Math.cos(tilt);
      const margin = map.axisNames ? 32 : 6;
      const box = {
        left: margin,
        right: width - margin / 2,
        top: 4,
        bottom: height - margin * 0.7,
      };
      const [x, y] = equalScales(
        [
          [-reach, reach],
          [-rise, rise],
        ],
        box,
      );
      return [{ xAxis, yAxis, x, y, order: sorted.order, area: (width * height) / 3 }];
    },
    under(context, { state, theme }, [{ x, y }]) {
      const view = camera(map, ...state[anglesKey]);
      const project = (point) => [x(view(...point)[0]), y(view(...point)[1])];
      drawWalls(context, theme, sides, view, project);
      if (map.axisNames) drawEdgeLabels(context, theme, map, project);
    },
  });
  plot.classList.add("turns");

  const fromAbove = (state) => state[anglesKey][1] === TOP_DOWN[1];
  const topDown = button("From above", () =>
    app.update({ [anglesKey]: fromAbove(app.state) ? OBLIQUE : TOP_DOWN }),
  );
  app.subscribe(({ state }) => topDown.setAttribute("aria-pressed", fromAbove(state)));
  return { plot, topDown };
}

// What gives a three-dimensional scatter its depth. `view` is a camera; `project` gives pixels.
import { cross, greatest, least, range } from "d3-array";
import { radians } from "./camera.js";
import { label, polygon, segment, title } from "./pen.js";

const AXES = [0, 1, 2];
const LEAST_LABELLED_EDGE = 50;
const LEAST_TITLE_ROOM = 130;

/** The three far walls of a box, with their grid lines. */
function drawWalls(context, theme, { side, ticks }, view, project) {
  for (const normal of AXES) {
    const [first, second] = [(normal + 1) % 3, (normal + 2) % 3];
    const far = greatest([0, side], (end) => view(...[0, 0, 0].with(normal, end))[2]);
    const at = (u, v) => project([0, 0, 0].with(normal, far).with(first, u).with(second, v));
    const corners = [at(0, 0), at(side, 0), at(side, side), at(0, side)];
    polygon(context, corners, theme.wash, theme.faded);
    for (const [tick] of ticks) {
      segment(context, ...at(tick, 0), ...at(tick, side), theme.grid);
      segment(context, ...at(0, tick), ...at(side, tick), theme.grid);
    }
  }
}

/** Ticks and a title along the outermost edge of a box in each direction. */
function drawEdgeLabels(context, theme, { side, ticks, names }, project) {
  const corners = cross([0, side], [0, side], [0, side]);
  const [middleX, middleY] = project(AXES.map(() => side / 2));
  for (const along of AXES) {
    const middles = corners.map((corner) => corner.with(along, side / 2));
    const edge = least(middles, (point) => (along === 2 ? project(point)[0] : -project(point)[1]));
    const [[x0, y0], [x1, y1]] = [0, side].map((end) => project(edge.with(along, end)));
    const length = Math.hypot(x1 - x0, y1 - y0);
    if (length < LEAST_LABELLED_EDGE) continue;
    const [x, y] = project(edge);
    const outward = Math.sign((y1 - y0) * (x - middleX) - (x1 - x0) * (y - middleY)) || 1;
    const [outX, outY] = [(outward * (y1 - y0)) / length, (-outward * (x1 - x0)) / length];
    let last = 0;
    for (const [tick, text] of ticks) {
      if (Math.min(tick - last, 2 * (side - tick)) * (length / side) < 24) continue;
      const [tickX, tickY] = project(edge.with(along, tick));
      label(context, theme, text, tickX + 18 * outX, tickY + 12 * outY, { size: 10 });
      last = tick;
    }
    const angle = Math.abs(x1 - x0) < 1 ? -Math.PI / 2 : Math.atan((y1 - y0) / (x1 - x0));
    const room = Math.max(length + 8, LEAST_TITLE_ROOM);
    title(context, theme, names[along], x + 50 * outX, y + 36 * outY, { angle, room });
  }
}

export function drawBox(context, theme, box, view, project) {
  drawWalls(context, theme, box, view, project);
  drawEdgeLabels(context, theme, box, project);
}

/** A map without units needs no walls: a disc through its middle shows how it is turned. */
export function drawTurntable(context, theme, [x, y, z], radius, project) {
  const at = (degrees, share = 1) =>
    project([
      x + share * radius * Math.cos(radians(degrees)),
      y + share * radius * Math.sin(radians(degrees)),
      z,
    ]);
  const circle = (share) => range(0, 360, 5).map((degrees) => at(degrees, share));
  polygon(context, circle(1), theme.wash, theme.faded);
  for (const share of [1 / 3, 2 / 3]) polygon(context, circle(share), null, theme.grid);
  for (const degrees of range(0, 180, 30)) {
    segment(context, ...at(degrees), ...at(degrees + 180), theme.grid);
  }
}

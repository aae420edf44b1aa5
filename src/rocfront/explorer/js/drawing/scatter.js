// A plot of one or more scatter panels, which can be brushed, hovered and clicked.
import { dotsOver } from "./dots.js";
import { stepAlong } from "./gestures.js";
import { drawMarkers } from "./markers.js";
import { changeDetector, createPlot } from "./plot.js";
import { brushedRange, pixelsOf } from "./scales.js";

const REACH = 12;
const MOST_CACHED = 8;
const pixelCache = new WeakMap();

const shapeOf = (scale) => `${scale.domain()}|${scale.range()}|${scale.exponent?.()}`;

/** Every member's pixel along an axis. Scales move far less often than brushes do. */
function positions(axis, scale) {
  const shape = shapeOf(scale);
  if (!(pixelCache.get(axis)?.size < MOST_CACHED)) pixelCache.set(axis, new Map());
  const shapes = pixelCache.get(axis);
  if (!shapes.has(shape)) {
    const pixels = new Float32Array(axis.values.length);
    for (let at = 0; at < pixels.length; at++) pixels[at] = scale(axis.values[at]) ?? Number.NaN;
    shapes.set(shape, pixels);
  }
  return shapes.get(shape);
}

function placed(panel) {
  const [left, right] = panel.x.range();
  const [bottom, top] = panel.y.range();
  const holds = ([x, y]) => x > left - 8 && x < right + 8 && y > top - 8 && y < bottom + 8;
  const [xs, ys] = [positions(panel.xAxis, panel.x), positions(panel.yAxis, panel.y)];
  return { area: (right - left) * (bottom - top), ...panel, xs, ys, holds };
}

function drawBrush(context, { state, theme }, { x, y, xAxis, yAxis }) {
  const [across, up] = [state.ranges[xAxis.key], state.ranges[yAxis.key]];
  if (!across && !up) return;
  const [[left, right], [top, bottom]] = [pixelsOf(x, across), pixelsOf(y, up)];
  context.save();
  Object.assign(context, { strokeStyle: theme.ink, lineWidth: 1, globalAlpha: 0.6 });
  context.setLineDash([3, 3]);
  context.strokeRect(left, top, right - left, bottom - top);
  context.restore();
}

/**
 * `layout(scene, size)` returns the panels, each {xAxis, yAxis, x, y}, from the values that it
 * `uses(scene)`. `under(context, scene, panels)` draws beneath the dots, from those values alone,
 * and `over` draws above them. A view may take over a `drag`.
 */
export function createScatter(app, { uses = () => [], layout, under, over, drag, ...options }) {
  const hasMoved = changeDetector();
  let [panels, drawDots] = [[], null];
  const panelAt = (point) => panels.find((panel) => panel.holds(point));

  function memberAt([x, y]) {
    const panel = panelAt([x, y]);
    let [best, least] = [null, REACH ** 2];
    for (let member = 0; panel && member < app.data.size; member++) {
      const distance = (panel.xs[member] - x) ** 2 + (panel.ys[member] - y) ** 2;
      if (distance < least && app.scene.remains[member]) [best, least] = [member, distance];
    }
    return best;
  }

  function brush(start) {
    const panel = panelAt(start);
    if (!panel) return undefined;
    return (point) =>
      app.edit("ranges", {
        [panel.xAxis.key]: brushedRange(panel.x, start[0], point[0]),
        [panel.yAxis.key]: brushedRange(panel.y, start[1], point[1]),
      });
  }

  return createPlot(app, {
    keys: "Arrow keys step through the rules.",
    arrow: ([dx, dy]) => stepAlong(app, dx ? panels[0].xs : panels[0].ys, dx || dy),
    ...options,
    memberAt,
    drag: (start, event) => drag?.(start, event) ?? brush(start),
    uses: (scene) => [scene.remains, scene.state.colour, ...uses(scene)],
    draw(context, scene, size) {
      if (hasMoved([size.width, size.height, devicePixelRatio, scene.theme.card, ...uses(scene)])) {
        panels = layout(scene, size).map(placed);
        under(context, scene, panels);
        drawDots = dotsOver(context, panels, panels[0].order ?? app.data.order);
      }
      drawDots(scene);
    },
    mark(context, scene) {
      over?.(context, scene, panels);
      for (const panel of panels) {
        drawBrush(context, scene, panel);
        const place = (member) => [panel.xs[member], panel.ys[member]];
        drawMarkers(context, scene, app.hovered, place, { small: panels.length > 3 });
      }
    },
  });
}

// A three-dimensional scatter that turns when dragged.
import { button } from "../dom.js";
import { camera, centreOf, reachOf } from "./camera.js";
import { equalScales } from "./scales.js";
import { createScatter } from "./scatter.js";
import { drawBox, drawTurntable } from "./scenery.js";

const DEGREES_PER_PIXEL = 0.5;
const DEGREES_PER_KEY = 10;
const TOP_DOWN = [0, 90];

/** Shows the map called `mapName`, from the angles kept in the state under `anglesKey`. */
export function createSpace(app, mapName, anglesKey) {
  const map = app.data.maps[mapName];
  const [centre, reach] = [centreOf(map), reachOf(map)];
  const turnBy = ([yaw, pitch], dx, dy) =>
    app.update({
      [anglesKey]: [Math.round(yaw + dx) % 360, Math.max(0, Math.min(90, Math.round(pitch + dy)))],
    });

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
    uses: ({ state }) => state[anglesKey],
    layout({ state }, { width, height }) {
      const angles = state[anglesKey];
      const [xAxis, yAxis, depth] = [0, 1, 2].map((column) =>
        app.axis([mapName, column, ...angles].join(":")),
      );
      const order = app.data.order.toSorted((a, b) => depth.values[b] - depth.values[a]);
      // Room for any yaw, so that the picture keeps its size while it turns.
      const extents = reach(angles[1]).map((most) => [-most, most]);
      const [side, below] = map.box ? [62, 44] : [8, 6];
      const frame = { left: side, right: width - side, top: 6, bottom: height - below };
      const [x, y] = equalScales(extents, frame);
      return [{ xAxis, yAxis, x, y, order, area: (width * height) / 3 }];
    },
    under(context, { state, theme }, [{ x, y }]) {
      const view = camera(centre, ...state[anglesKey]);
      const project = (point) => [x(view(...point)[0]), y(view(...point)[1])];
      if (map.box) drawBox(context, theme, map.box, view, project);
      else drawTurntable(context, theme, centre, reach(0)[0], project);
    },
  });
  plot.classList.add("turns");

  const fromAbove = (state) => state[anglesKey][1] === TOP_DOWN[1];
  const topDown = button("From above", () =>
    app.update({ [anglesKey]: fromAbove(app.state) ? app.firstState[anglesKey] : TOP_DOWN }),
  );
  app.subscribe(({ state }) => topDown.setAttribute("aria-pressed", fromAbove(state)));
  return { plot, topDown };
}

// A drawing area: marks on one canvas, markers on another. Only plots in sight are redrawn.
import { element } from "../dom.js";
import { listen } from "./gestures.js";
import { forgetKnees, kneeAt } from "./markers.js";

/** How far down the window is hidden by the bars that stay at its top. */
const coveredHeight = () => document.querySelector(".filters").getBoundingClientRect().bottom;

export function cleared(canvas, { width, height }, options) {
  const ratio = window.devicePixelRatio;
  const [columns, rows] = [width, height].map((length) => Math.round(length * ratio));
  if (canvas.width !== columns || canvas.height !== rows) {
    Object.assign(canvas, { width: columns, height: rows });
  }
  const context = canvas.getContext("2d", options);
  context.setTransform(ratio, 0, 0, ratio, 0, 0);
  context.clearRect(0, 0, width + 1, height + 1);
  return context;
}

/** Returns a function that says whether a list of values differs from the last one it was given. */
export function changeDetector() {
  let last = null;
  return (values) => {
    const changed = values.length !== last?.length || values.some((each, at) => each !== last[at]);
    last = values;
    return changed;
  };
}

/**
 * `draw(context, scene, size)` paints the marks, again only when the size, the theme or one of the
 * values that it `uses(scene)` has changed. `mark(context, scene, size)` paints what lies over them.
 * `arrow([dx, dy], event)` answers the arrow keys, which `keys` describes.
 */
export function createPlot(app, { name, keys, uses, draw, mark, layers = [], ...gestures }) {
  const [marks, markers] = [element("canvas"), element("canvas")];
  const node = element(
    "div.plot",
    { tabindex: 0, role: "application", "aria-label": `${name}. ${keys}`, "data-keys": keys },
    marks,
    layers,
    markers,
  );
  const isStale = changeDetector();
  let size = null;
  let drawn = null;

  function inSight() {
    const { top, bottom, width } = node.getBoundingClientRect();
    return width > 0 && bottom > coveredHeight() && top < innerHeight;
  }

  function redrawMarkers() {
    forgetKnees(markers);
    mark(cleared(markers, size), drawn, size);
  }

  function refresh({ force = false } = {}) {
    if (!app.scene || !(force || inSight())) return;
    const { clientWidth: width, clientHeight: height } = node;
    if (!width || (drawn === app.scene && width === size.width && height === size.height)) return;
    [drawn, size] = [app.scene, { width, height }];
    if (isStale([width, height, devicePixelRatio, drawn.theme.card, ...uses(drawn)])) {
      const context = cleared(marks, size, { alpha: false, willReadFrequently: true });
      context.fillStyle = drawn.theme.card;
      context.fillRect(0, 0, width + 1, height + 1);
      draw(context, drawn, size);
    }
    redrawMarkers();
    node.dataset.remaining = drawn.remaining;
  }

  app.onPaint(refresh);
  app.onHover(() => drawn === app.scene && inSight() && redrawMarkers());
  new ResizeObserver(() => refresh()).observe(node);
  for (const type of ["scroll", "resize"]) addEventListener(type, () => refresh());
  new IntersectionObserver(() => refresh()).observe(node);
  addEventListener("beforeprint", () => refresh({ force: true }));
  listen(node, app, { ...gestures, kneeAt: (point) => kneeAt(markers, point) });
  return node;
}

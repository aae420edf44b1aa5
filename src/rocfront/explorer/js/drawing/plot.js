// A drawing area: marks on one canvas, markers on another. Only plots in sight are redrawn.
import { element } from "../dom.js";
import { listen } from "./gestures.js";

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

/**
 * `draw(context, scene, size)` paints the marks and `mark(context, scene, size)` what lies over
 * them; `arrow([dx, dy], event)` answers the arrow keys, which `keys` describes.
 */
export function createPlot(app, { name, keys, draw, mark, layers = [], ...gestures }) {
  const [marks, markers] = [element("canvas"), element("canvas")];
  const node = element(
    "div.plot",
    { tabindex: 0, role: "application", "aria-label": `${name}. ${keys}`, "data-keys": keys },
    marks,
    layers,
    markers,
  );
  let size = null;
  let drawn = null;

  function inSight() {
    const { top, bottom, width } = node.getBoundingClientRect();
    return width > 0 && bottom > 0 && top < innerHeight;
  }

  function refresh({ force = false } = {}) {
    if (!app.scene || !(force || inSight())) return;
    const { clientWidth: width, clientHeight: height } = node;
    if (!width || (drawn === app.scene && width === size.width && height === size.height)) return;
    [drawn, size] = [app.scene, { width, height }];
    const context = cleared(marks, size, { willReadFrequently: true });
    context.fillStyle = drawn.theme.card;
    context.fillRect(0, 0, width + 1, height + 1);
    draw(context, drawn, size);
    mark(cleared(markers, size), drawn, size);
    node.dataset.remaining = drawn.remaining;
  }

  app.onPaint(refresh);
  app.onHover(() => drawn === app.scene && inSight() && mark(cleared(markers, size), drawn, size));
  new ResizeObserver(() => refresh()).observe(node);
  new IntersectionObserver(([{ isIntersecting }]) => refresh({ force: isIntersecting })).observe(
    node,
  );
  addEventListener("beforeprint", () => refresh({ force: true }));
  listen(node, app, gestures);
  return node;
}

// A drawing area: marks on one canvas, markers on another. Only plots in sight are redrawn.
import { element } from "../dom.js";
import { stepThrough } from "../model/choose.js";

const CLICK_SLACK = 3;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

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

/** `drag(start, event)` returns the function that follows the pointer, if the drag means anything. */
function listen(node, app, { drag, click, memberAt, arrow }) {
  let gesture = null;
  const pointOf = (event) => {
    const { left, top } = node.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  };
  node.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || event.target.tagName !== "CANVAS") return;
    node.setPointerCapture(event.pointerId);
    gesture = { start: pointOf(event), follow: null };
  });
  node.addEventListener("pointermove", (event) => {
    const [x, y] = pointOf(event);
    if (!gesture) return app.hover(memberAt?.([x, y]) ?? null, event);
    if (!gesture.follow && Math.hypot(x - gesture.start[0], y - gesture.start[1]) > CLICK_SLACK) {
      app.hover(null);
      gesture.follow = drag?.(gesture.start, event) ?? (() => {});
    }
    gesture.follow?.([x, y]);
  });
  node.addEventListener("pointerup", (event) => {
    if (gesture && !gesture.follow) {
      const member = memberAt?.(gesture.start) ?? null;
      if (click) click(gesture.start, event);
      else if (member !== null) app.pin(member);
    }
    gesture = null;
  });
  node.addEventListener("pointercancel", () => {
    gesture = null;
  });
  node.addEventListener("pointerleave", () => app.hover(null));
  node.addEventListener("keydown", (event) => {
    if (event.target !== node || !(event.key in ARROWS)) return;
    event.preventDefault();
    arrow(ARROWS[event.key], event);
  });
}

/** Picks the next remaining rule in the order of some values. */
export function stepAlong(app, values, direction) {
  const member = stepThrough(app.scene, values, direction);
  if (member !== null) app.pin(member);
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

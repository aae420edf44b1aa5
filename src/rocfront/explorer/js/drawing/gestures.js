// What the pointer and the arrow keys do in a plot.
import { stepThrough } from "../model/choose.js";

const CLICK_SLACK = 3;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** `drag(start, event)` returns the function that follows the pointer, if the drag means anything. */
export function listen(node, app, { drag, click, memberAt, kneeAt, arrow }) {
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
    if (!gesture) return app.hover(kneeAt([x, y]) ?? memberAt?.([x, y]) ?? null, event);
    if (!gesture.follow && Math.hypot(x - gesture.start[0], y - gesture.start[1]) > CLICK_SLACK) {
      app.hover(null);
      gesture.follow = drag?.(gesture.start, event) ?? (() => {});
    }
    gesture.follow?.([x, y]);
  });
  node.addEventListener("pointerup", (event) => {
    if (gesture && !gesture.follow) {
      // A knee's letter lies over the rest, whatever a click beside it would do.
      const knee = kneeAt(gesture.start);
      const member = knee ?? memberAt?.(gesture.start) ?? null;
      if (click && knee === null) click(gesture.start, event);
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

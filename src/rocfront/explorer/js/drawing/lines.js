// Thousands of polylines: an even sample at once, and all of them once the user pauses.
import { element } from "../dom.js";
import { cleared } from "./plot.js";

const SAMPLE = 200;
// A brush must wait for the batch that is being drawn.
const BATCH = 100;
const PAUSE_MS = 250;
const FEW = 150;

/** Strokes the members' lines, faint enough for a picture that will hold `total` of them. */
function stroke(context, members, total, { xs, yOf, colourOf }) {
  const ratio = window.devicePixelRatio;
  // A line one device pixel wide is drawn many times faster than any wider one.
  context.lineWidth = total <= FEW ? 1.25 : 1 / ratio;
  context.globalAlpha = Math.min(0.85, (total <= FEW ? 1 : ratio) * 11 * total ** -0.53);
  for (const member of members) {
    context.strokeStyle = colourOf(member);
    context.beginPath();
    for (let axis = 0; axis < xs.length; axis++) context.lineTo(xs[axis], yOf(axis, member));
    context.stroke();
  }
  context.globalAlpha = 1;
}

export function createLineLayer({ complete }) {
  const canvas = element("canvas");
  const draft = element("canvas");
  let timer = null;

  function finish(members, size, lines, context = cleared(draft, size), done = 0) {
    stroke(context, members.slice(done, done + BATCH), members.length, lines);
    if (done + BATCH < members.length) {
      // Reading a pixel makes the browser paint this part now, not all parts at the end.
      context.getImageData(0, 0, 1, 1);
      timer = setTimeout(() => finish(members, size, lines, context, done + BATCH));
    } else {
      cleared(canvas, size).drawImage(draft, 0, 0, size.width, size.height);
      canvas.dataset.lines = members.length;
    }
  }

  function draw(members, size, lines) {
    clearTimeout(timer);
    const sample = members.slice(-SAMPLE);
    const context = cleared(canvas, size);
    stroke(context, sample, sample.length, lines);
    // A backdrop starts hidden, and would otherwise be painted in the first step of a brush.
    if (!complete) context.getImageData(0, 0, 1, 1);
    canvas.dataset.lines = sample.length;
    canvas.classList.toggle("crowded", complete && members.length > FEW);
    if (complete && members.length > SAMPLE) {
      timer = setTimeout(() => finish(members, size, lines), PAUSE_MS);
    }
  }

  if (!complete) canvas.getContext("2d", { willReadFrequently: true });
  draft.getContext("2d", { willReadFrequently: true });
  return { canvas, draw };
}

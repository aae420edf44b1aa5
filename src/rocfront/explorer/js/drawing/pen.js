// Small drawing steps, in CSS pixels, that all views share.
import { cross } from "d3-array";

function trace(context, points) {
  context.beginPath();
  for (const [x, y] of points) context.lineTo(x, y);
}

export function line(context, points, colour, { width = 1, dash = [], alpha = 1 } = {}) {
  context.save();
  Object.assign(context, { strokeStyle: colour, lineWidth: width, globalAlpha: alpha });
  context.lineJoin = "round";
  context.setLineDash(dash);
  trace(context, points);
  context.stroke();
  context.restore();
}

export const segment = (context, x0, y0, x1, y1, colour, style) =>
  line(
    context,
    [
      [x0, y0],
      [x1, y1],
    ],
    colour,
    style,
  );

/** A one-pixel rule lands on a whole pixel only if it is centred on a half. */
export const crisp = (position) => Math.round(position - 0.5) + 0.5;

function shortened(context, text, room) {
  const letters = [...text];
  let shown = text;
  while (letters.length > 3 && context.measureText(shown).width > room) {
    letters.pop();
    shown = `${letters.join("").trimEnd()}…`;
  }
  return shown;
}

/** How far a stretch must move to lie between 0 and `room`. */
const shiftInto = (ends, room) =>
  Math.max(0, -Math.min(...ends)) - Math.max(0, Math.max(...ends) - room);

/** Returns the place nearest to (x, y) at which a turned box lies wholly on the canvas. */
function keptInside(context, [x, y], angle, { left, width, height }) {
  const ratio = context.getTransform().a;
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const corners = cross([left, left + width], [-height / 2, height / 2]);
  const xs = corners.map(([u, v]) => x + u * cos - v * sin);
  const ys = corners.map(([u, v]) => y + u * sin + v * cos);
  return [
    x + shiftInto(xs, context.canvas.width / ratio),
    y + shiftInto(ys, context.canvas.height / ratio),
  ];
}

/**
 * Text that stays on the canvas. If it is wider than `room` it breaks at any newline, and is then
 * shortened. If `backed`, it hides what is behind.
 */
export function label(context, theme, text, x, y, options = {}) {
  const { align = "center", colour = theme.muted, size = 11, weight = 400 } = options;
  const { angle = 0, room = Infinity, backed = false } = options;
  context.save();
  context.font = `${weight} ${size}px ${theme.font}`;
  Object.assign(context, { textAlign: align, textBaseline: "middle" });
  const widthOf = (line) => context.measureText(line).width;
  const whole = text.replaceAll("\n", " ");
  const lines =
    widthOf(whole) <= room
      ? [whole]
      : text.split("\n").map((line) => shortened(context, line, room));
  const [width, height] = [Math.max(...lines.map(widthOf)), lines.length * (size + 1)];
  const left = -width * { left: 0, center: 0.5, right: 1 }[align];
  context.translate(...keptInside(context, [x, y], angle, { left, width, height }));
  context.rotate(angle);
  if (backed) {
    context.fillStyle = `${theme.card}e6`;
    context.beginPath();
    context.roundRect(left - 3, -height / 2 - 1, width + 6, height + 1, 4);
    context.fill();
  }
  context.fillStyle = colour;
  for (const [at, line] of lines.entries()) {
    context.fillText(line, 0, (at - (lines.length - 1) / 2) * (size + 1));
  }
  context.restore();
}

export const title = (context, theme, text, x, y, options) =>
  label(context, theme, text, x, y, { colour: theme.ink, weight: 500, ...options });

export function disc(context, x, y, radius, fill, stroke, width = 1) {
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
  if (fill) {
    context.fillStyle = fill;
    context.fill();
  }
  if (stroke) {
    Object.assign(context, { strokeStyle: stroke, lineWidth: width });
    context.stroke();
  }
}

export function polygon(context, points, fill, stroke = fill, width = 1) {
  trace(context, points);
  context.closePath();
  if (fill) {
    context.fillStyle = fill;
    context.fill();
  }
  Object.assign(context, { strokeStyle: stroke, lineWidth: width });
  context.stroke();
}

/** A bar that explains a colour scale. `colourAt` takes a share from 0 to 1. */
export function colourBar(context, theme, colourAt, [low, high], x, y, width) {
  for (let step = 0; step < width; step++) {
    context.fillStyle = colourAt(step / (width - 1));
    context.fillRect(Math.round(x) + step, y - 4, 1.5, 8);
  }
  label(context, theme, low, x - 6, y, { align: "right" });
  label(context, theme, high, x + width + 6, y, { align: "left" });
}

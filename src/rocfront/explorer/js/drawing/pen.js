// Small drawing steps, in CSS pixels, that all views share.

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
  if (room === Infinity) return text;
  const letters = [...text];
  let kept = letters.length;
  const cut = () =>
    kept === letters.length
      ? text
      : `${letters.slice(0, Math.ceil(kept / 2)).join("")}…${letters.slice(letters.length - Math.floor(kept / 2)).join("")}`;
  while (kept > 2 && context.measureText(cut()).width > room) kept--;
  return cut();
}

/** Text, shortened in the middle if it is wider than `room`. If `backed`, it hides what is behind. */
export function label(context, theme, text, x, y, options = {}) {
  const { align = "center", colour = theme.muted, size = 11, weight = 400 } = options;
  const { angle = 0, room = Infinity, backed = false } = options;
  context.save();
  context.font = `${weight} ${size}px ${theme.font}`;
  Object.assign(context, { textAlign: align, textBaseline: "middle", fillStyle: colour });
  context.translate(x, y);
  context.rotate(angle);
  const shown = shortened(context, text, room);
  if (backed) {
    const { width } = context.measureText(shown);
    const left = -width * { left: 0, center: 0.5, right: 1 }[align];
    context.fillStyle = `${theme.card}e6`;
    context.beginPath();
    context.roundRect(left - 3, -size / 2 - 1.5, width + 6, size + 2, 4);
    context.fill();
    context.fillStyle = colour;
  }
  context.fillText(shown, 0, 0);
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

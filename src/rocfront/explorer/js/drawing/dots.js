// Dots written straight into the pixels: a canvas path for each would be far too slow to brush.
import { channels } from "./theme.js";

// A pixel is one 32-bit word, so red and blue are blended in one product, and green in another.
const RED_AND_BLUE = 0xff00ff;
const GREEN = 0xff00;
const OPAQUE = 0xff000000;

// The ruled-out members are only a backdrop, so across many panels a sample of them will do.
const MOST_GREY_DOTS = 30_000;

function word(colour) {
  const [red, green, blue] = channels(colour);
  return red | (green << 8) | (blue << 16);
}

/** The offsets and opacities, out of 256, of the pixels under a soft-edged disc. */
function stamp(radius, rowLength) {
  const reach = Math.ceil(radius);
  const offsets = [];
  const opacities = [];
  for (let y = -reach; y <= reach; y++) {
    for (let x = -reach; x <= reach; x++) {
      const cover = Math.min(radius + 0.5 - Math.hypot(x, y), 1);
      if (cover <= 0.1) continue;
      offsets.push(y * rowLength + x);
      opacities.push(Math.round(256 * 0.85 * cover));
    }
  }
  return { reach, offsets: Int32Array.from(offsets), opacities: Int32Array.from(opacities) };
}

function press(pixels, centre, offsets, opacities, colour) {
  for (let step = 0; step < offsets.length; step++) {
    const at = centre + offsets[step];
    const old = pixels[at];
    const opacity = opacities[step];
    const rest = 256 - opacity;
    const outer = Math.imul(colour & RED_AND_BLUE, opacity) + Math.imul(old & RED_AND_BLUE, rest);
    const middle = (colour & GREEN) * opacity + (old & GREEN) * rest;
    pixels[at] = OPAQUE | ((outer >>> 8) & RED_AND_BLUE) | ((middle >>> 8) & GREEN);
  }
}

/** Presses a dot for each member of a panel that has a colour: one that is not negative. */
function pressAll({ data, width, height }, ratio, { xs, ys, order }, radius, colours) {
  const pixels = new Int32Array(data.buffer);
  const { reach, offsets, opacities } = stamp(radius * ratio, width);
  for (let at = 0; at < order.length; at++) {
    const member = order[at];
    if (colours[member] < 0) continue;
    const x = xs[member] * ratio;
    const y = ys[member] * ratio;
    if (x >= reach && y >= reach && x < width - reach && y < height - reach) {
      press(pixels, (y | 0) * width + (x | 0), offsets, opacities, colours[member]);
    }
  }
}

/** Dots shrink as they crowd, and with their panel. */
function radiusFor(count, area) {
  const uncrowded = Math.max(
    0.8,
    Math.min(count > 100 ? 3 : 4, 0.46 * Math.sqrt(area / (count + 1))),
  );
  return Math.min(uncrowded, Math.sqrt(area) / 45);
}

/** Draws each panel's members on an opaque canvas: those ruled out in grey, beneath the rest. */
export function drawDots(context, { theme, remains, remainingInAll }, panels) {
  const ratio = context.getTransform().a;
  const image = context.getImageData(0, 0, context.canvas.width, context.canvas.height);
  const [palette, faded] = [theme.palette.map(word), word(theme.faded)];
  const [ruledOut, kept] = [0, 1].map(() => new Int32Array(remains.length).fill(-1));
  for (let member = 0; member < remains.length; member++) {
    if (remains[member]) kept[member] = palette[theme.paletteIndex[member]];
    else ruledOut[member] = faded;
  }
  for (const panel of panels) {
    const backdrop = { ...panel, order: panel.order.subarray(-MOST_GREY_DOTS / panels.length) };
    pressAll(image, ratio, backdrop, radiusFor(remains.length, panel.area / 2), ruledOut);
    pressAll(image, ratio, panel, radiusFor(remainingInAll, panel.area), kept);
  }
  context.putImageData(image, 0, 0);
}

// Dots written straight into the pixels: a canvas path for each would be far too slow to brush.
import { channels } from "./theme.js";

// A pixel is one 32-bit word, so red and blue are blended in one product, and green in another.
const RED_AND_BLUE = 0xff00ff;
const GREEN = 0xff00;
const OPAQUE = 0xff << 24;

const LARGEST_RADIUS = 4;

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
  return [Int32Array.from(offsets), Int32Array.from(opacities)];
}

/** Presses the stamp at the centre of each of `members` that has one. */
function press(pixels, offsets, opacities, members, centres, colours) {
  for (let index = 0; index < members.length; index++) {
    const centre = centres[members[index]];
    if (centre < 0) continue;
    const redAndBlue = colours[members[index]] & RED_AND_BLUE;
    const green = colours[members[index]] & GREEN;
    for (let step = 0; step < offsets.length; step++) {
      const at = centre + offsets[step];
      const old = pixels[at];
      const opacity = opacities[step];
      const rest = 256 - opacity;
      const outer = (Math.imul(redAndBlue, opacity) + Math.imul(old & RED_AND_BLUE, rest)) | 0;
      const middle = green * opacity + (old & GREEN) * rest;
      pixels[at] = OPAQUE | ((outer >> 8) & RED_AND_BLUE) | ((middle >> 8) & GREEN);
    }
  }
}

/** Each member's place among an image's pixels, or -1 if its dot would not fit. */
function centresIn({ width, height }, ratio, { xs, ys }) {
  const reach = Math.ceil(LARGEST_RADIUS * ratio);
  const centres = new Int32Array(xs.length);
  for (let member = 0; member < xs.length; member++) {
    const x = xs[member] * ratio;
    const y = ys[member] * ratio;
    const fits = x >= reach && y >= reach && x < width - reach && y < height - reach;
    centres[member] = fits ? (y | 0) * width + (x | 0) : -1;
  }
  return centres;
}

/** Dots shrink as they crowd, and with their panel. */
function radiusFor(count, area) {
  const uncrowded = Math.max(0.8, 0.46 * Math.sqrt(area / (count + 1)));
  return Math.min(uncrowded, count > 100 ? 3 : LARGEST_RADIUS, Math.sqrt(area) / 45);
}

/** The members in `order`, parted into those that remain and those ruled out. */
function parted(order, remains) {
  const parts = [new Uint32Array(order.length), new Uint32Array(order.length)];
  const sizes = [0, 0];
  for (let at = 0; at < order.length; at++) {
    const part = 1 - remains[order[at]];
    parts[part][sizes[part]++] = order[at];
  }
  return parts.map((members, part) => members.subarray(0, sizes[part]));
}

/**
 * Keeps what an opaque canvas now shows, and returns a function that draws a scene's members over
 * that, in every panel: those ruled out in grey, beneath the rest.
 */
export function dotsOver(context, panels, order) {
  const ratio = context.getTransform().a;
  const image = context.getImageData(0, 0, context.canvas.width, context.canvas.height);
  const pixels = new Int32Array(image.data.buffer);
  const backdrop = pixels.slice();
  const centres = panels.map((panel) => centresIn(image, ratio, panel));
  const [colours, greys] = [new Int32Array(order.length), new Int32Array(order.length)];
  return ({ theme, remains }) => {
    const palette = theme.palette.map(word);
    for (let at = 0; at < colours.length; at++) colours[at] = palette[theme.paletteIndex[at]];
    greys.fill(word(theme.faded));
    const [kept, ruledOut] = parted(order, remains);
    const greyed = ruledOut.subarray(-MOST_GREY_DOTS / panels.length);
    pixels.set(backdrop);
    for (const [index, { area }] of panels.entries()) {
      const stampFor = (count) => stamp(ratio * radiusFor(count, area), image.width);
      press(pixels, ...stampFor(2 * order.length), greyed, centres[index], greys);
      press(pixels, ...stampFor(kept.length), kept, centres[index], colours);
    }
    context.putImageData(image, 0, 0);
  };
}

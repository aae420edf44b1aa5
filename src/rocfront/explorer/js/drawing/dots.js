// Dots written straight into the pixels: a canvas path for each would be far too slow to brush.
import { channels } from "./theme.js";

/** The offsets and opacities of the pixels under a soft-edged disc. */
function stamp(radius, alpha, rowLength) {
  const reach = Math.ceil(radius);
  const offsets = [];
  const opacities = [];
  for (let y = -reach; y <= reach; y++) {
    for (let x = -reach; x <= reach; x++) {
      const cover = Math.min(radius + 0.5 - Math.hypot(x, y), 1);
      if (cover <= 0.1) continue;
      offsets.push(4 * (y * rowLength + x));
      opacities.push(Math.round(256 * cover * alpha));
    }
  }
  return { reach, offsets: Int32Array.from(offsets), opacities: Int32Array.from(opacities) };
}

function press(pixels, at, { offsets, opacities }, [red, green, blue]) {
  for (let step = 0; step < offsets.length; step++) {
    const pixel = at + offsets[step];
    const opacity = opacities[step];
    pixels[pixel] += ((red - pixels[pixel]) * opacity) >> 8;
    pixels[pixel + 1] += ((green - pixels[pixel + 1]) * opacity) >> 8;
    pixels[pixel + 2] += ((blue - pixels[pixel + 2]) * opacity) >> 8;
  }
}

/** Dots shrink as they crowd. */
const radiusFor = (count, area) => Math.max(0.8, Math.min(4, 0.46 * Math.sqrt(area / (count + 1))));

/** Draws each panel's members on an opaque canvas: those ruled out in grey, beneath the rest. */
export function drawDots(context, scene, panels) {
  const { theme, remains, remainingInAll } = scene;
  const { width, height } = context.canvas;
  const ratio = context.getTransform().a;
  const image = context.getImageData(0, 0, width, height);
  const pixels = new Uint8Array(image.data.buffer);
  const palette = theme.palette.map(channels);
  const faded = channels(theme.faded);
  for (const { xs, ys, order, area } of panels) {
    for (const wanted of [0, 1]) {
      const radius = radiusFor(wanted ? remainingInAll : remains.length, wanted ? area : area / 2);
      const dot = stamp(Math.min(radius, Math.sqrt(area) / 45) * ratio, 0.85, width);
      for (const member of order) {
        if (remains[member] !== wanted) continue;
        const x = Math.floor(xs[member] * ratio);
        const y = Math.floor(ys[member] * ratio);
        if (x >= dot.reach && y >= dot.reach && x < width - dot.reach && y < height - dot.reach) {
          const colour = wanted ? palette[theme.paletteIndex[member]] : faded;
          press(pixels, 4 * (y * width + x), dot, colour);
        }
      }
    }
  }
  context.putImageData(image, 0, 0);
}

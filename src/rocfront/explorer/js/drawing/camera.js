// Turning three-dimensional points for the screen.
import { extent, max } from "d3-array";

const boxes = new WeakMap();

/** The box drawn round a cloud: its [low, high] on each axis, its centre, and its half diagonal. */
export function boxOf(map) {
  if (!boxes.has(map)) {
    const spans = map.box ?? map.columns.map((column) => extent(column));
    const least = 0.1 * max(spans, ([low, high]) => high - low) || 1;
    const sides = spans.map(([low, high]) => [low, Math.max(high, low + least)]);
    const centre = sides.map(([low, high]) => (low + high) / 2);
    const radius = Math.hypot(...sides.map(([low, high]) => high - low)) / 2;
    boxes.set(map, { sides, centre, radius });
  }
  return boxes.get(map);
}

/** Returns a function from a point to [across, up, depth], each within [-1, 1]. */
export function camera(map, yaw, pitch) {
  const { centre, radius } = boxOf(map);
  const [cosYaw, sinYaw, cosPitch, sinPitch] = [yaw, pitch].flatMap((degrees) => [
    Math.cos((degrees * Math.PI) / 180),
    Math.sin((degrees * Math.PI) / 180),
  ]);
  return (x, y, z) => {
    const across = ((x - centre[0]) * cosYaw - (y - centre[1]) * sinYaw) / radius;
    const away = ((x - centre[0]) * sinYaw + (y - centre[1]) * cosYaw) / radius;
    const height = (z - centre[2]) / radius;
    return [across, away * sinPitch + height * cosPitch, away * cosPitch - height * sinPitch];
  };
}

export function turn(map, yaw, pitch) {
  const view = camera(map, yaw, pitch);
  const [xs, ys, zs] = map.columns;
  const turned = map.columns.map(() => new Float32Array(xs.length));
  for (let member = 0; member < xs.length; member++) {
    [turned[0][member], turned[1][member], turned[2][member]] = view(
      xs[member],
      ys[member],
      zs[member],
    );
  }
  return turned;
}

// Turning three-dimensional points for the screen.
import { extent, max } from "d3-array";

export const radians = (degrees) => (degrees * Math.PI) / 180;

/** The point that a map turns about: the middle of its box, or else of its members. */
export const centreOf = ({ box, columns }) =>
  columns.map((column) => {
    const [low, high] = box ? [0, box.side] : extent(column);
    return (low + high) / 2;
  });

/** Returns a function from a point to [across, up, depth]. */
export function camera(centre, yaw, pitch) {
  const [cosYaw, sinYaw, cosPitch, sinPitch] = [yaw, pitch]
    .map(radians)
    .flatMap((angle) => [Math.cos(angle), Math.sin(angle)]);
  return (x, y, z) => {
    const across = (x - centre[0]) * cosYaw - (y - centre[1]) * sinYaw;
    const away = (x - centre[0]) * sinYaw + (y - centre[1]) * cosYaw;
    const height = z - centre[2];
    return [across, away * sinPitch + height * cosPitch, away * cosPitch - height * sinPitch];
  };
}

/** The members' columns as the camera sees them. */
export function turn(map, yaw, pitch) {
  const view = camera(centreOf(map), yaw, pitch);
  const [xs, ys, zs] = map.columns;
  const [across, up, depth] = map.columns.map(() => new Float32Array(xs.length));
  for (let at = 0; at < xs.length; at++)
    [across[at], up[at], depth[at]] = view(xs[at], ys[at], zs[at]);
  return [across, up, depth];
}

/** Returns a function from a pitch to how far a map can reach, across and up, at any yaw. */
export function reachOf(map) {
  const centre = centreOf(map);
  const [xs, ys, zs] = map.box ? [[0], [0], [0]] : map.columns;
  const radii = xs.map((x, at) => Math.hypot(x - centre[0], ys[at] - centre[1]));
  const across = max(radii) || 1;
  return (pitch) => {
    const [sin, cos] = [Math.sin(radians(pitch)), Math.cos(radians(pitch))];
    const up = max(radii, (radius, at) => radius * sin + Math.abs(zs[at] - centre[2]) * cos);
    return [across, Math.max(up, across * sin)];
  };
}

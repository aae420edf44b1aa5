// The marks that look the same in every view: knees, the chosen rule and the hovered one.
import { cross } from "d3-array";
import { disc, label, segment } from "./pen.js";

// In pixels, between the centres of two markers.
const CLEARANCE = 17;
const STEPS_AWAY = [1.4, 2.4, 3.4];
const BEARINGS = [90, 30, 150, 330, 210, 270].map((degrees) => (degrees * Math.PI) / 180);

const [LETTER_RADIUS, DOT_RADIUS] = [7, 2.5];

// For each canvas, the knees' marks as they were last drawn, from the lowest to the topmost.
const kneeMarks = new WeakMap();

/** The knee whose letter or dot is at a point, or null. */
export const kneeAt = (canvas, [x, y]) =>
  kneeMarks
    .get(canvas)
    ?.findLast(({ at, radius }) => Math.hypot(at[0] - x, at[1] - y) <= radius + 1.5)?.member ??
  null;

export const forgetKnees = (canvas) => kneeMarks.set(canvas, []);

export const kneeLetter = (rank) => String.fromCharCode(65 + rank);

const isDrawn = (point) => point?.every(Number.isFinite);

/** `spot` if it is free, or else a place near it, within the canvas, that hides no other. */
function clearPlace({ canvas }, spot, taken, spots) {
  const isClear = ([x, y], others) =>
    others.every(([u, v]) => Math.hypot(x - u, y - v) >= CLEARANCE);
  const fits = ([x, y]) => Math.min(x, y, canvas.clientWidth - x, canvas.clientHeight - y) > 8;
  if (isClear(spot, taken)) return spot;
  const places = cross(STEPS_AWAY, BEARINGS, (steps, bearing) => [
    spot[0] + steps * CLEARANCE * Math.cos(bearing),
    spot[1] - steps * CLEARANCE * Math.sin(bearing),
  ]);
  return places.find((place) => fits(place) && isClear(place, [...taken, ...spots])) ?? spot;
}

/** Letters the knees at `spots`, moving aside any that would hide another, or a point to `avoid`. */
export function drawKnees(context, { theme, remains, front }, spots, { small, avoid = [] } = {}) {
  const taken = [...avoid];
  const letters = [];
  const mark = (rank, at, radius, colour) => {
    disc(context, ...at, radius, theme.card, colour, 1.2);
    kneeMarks.get(context.canvas).push({ member: front.knees[rank], at, radius });
  };
  for (const [rank, spot] of spots.entries()) {
    if (!isDrawn(spot)) continue;
    const colour = remains[front.knees[rank]] ? theme.ink : theme.line;
    const place = small ? spot : clearPlace(context, spot, taken, spots.filter(isDrawn));
    taken.push(place);
    if (place !== spot) segment(context, ...spot, ...place, colour);
    mark(rank, spot, DOT_RADIUS, colour);
    if (!small) letters.push([rank, place, colour]);
  }
  for (const [rank, [x, y], colour] of letters) {
    mark(rank, [x, y], LETTER_RADIUS, colour);
    label(context, theme, kneeLetter(rank), x, y + 0.5, { colour, size: 9, weight: 700 });
  }
}

export function drawRing(context, theme, [x, y], { small = false } = {}) {
  const radius = small ? 5 : 8.5;
  disc(context, x, y, radius, null, theme.card, small ? 4 : 5.5);
  disc(context, x, y, radius, null, theme.ink, small ? 1.8 : 2.5);
  disc(context, x, y, small ? 1.5 : 3, theme.ink, theme.card);
}

/** `place` gives a member's [x, y], which is not finite if the view does not show that member. */
export function drawMarkers(context, scene, hovered, place, options) {
  const { theme, front, chosen } = scene;
  const [ring, dot] = [chosen, hovered].map((member) => (member === null ? null : place(member)));
  if (isDrawn(ring)) drawRing(context, theme, ring, options);
  drawKnees(context, scene, front.knees.map(place), { ...options, avoid: [ring].filter(isDrawn) });
  if (isDrawn(dot)) disc(context, ...dot, 4.5, theme.colourOf(hovered), theme.ink, 1.5);
}

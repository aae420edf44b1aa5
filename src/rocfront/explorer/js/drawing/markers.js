// The marks that look the same in every view: knees, the chosen rule and the hovered one.
import { disc, label } from "./pen.js";

export const kneeLetter = (rank) => String.fromCharCode(65 + rank);

export function kneeMarker(context, scene, rank, [x, y], { small = false } = {}) {
  const { theme, remains, front } = scene;
  const colour = remains[front.knees[rank]] ? theme.ink : theme.line;
  disc(context, x, y, small ? 2.5 : 7, theme.card, colour, 1.2);
  if (!small) label(context, theme, kneeLetter(rank), x, y + 0.5, { colour, size: 9, weight: 700 });
}

export function chosenMarker(context, theme, [x, y], { small = false } = {}) {
  const radius = small ? 5 : 9.5;
  disc(context, x, y, radius, null, theme.card, small ? 4 : 5.5);
  disc(context, x, y, radius, null, theme.ink, small ? 1.8 : 2.5);
}

/** `place` gives a member's [x, y], which is not finite if the view does not show that member. */
export function drawMarkers(context, scene, hovered, place, options) {
  const { theme, front, chosen } = scene;
  const at = (member, draw) => {
    const point = member === null ? null : place(member);
    if (point?.every(Number.isFinite)) draw(point);
  };
  at(chosen, ([x, y]) => {
    chosenMarker(context, theme, [x, y], options);
    disc(context, x, y, options?.small ? 1.5 : 3, theme.ink, theme.card);
  });
  for (const [rank, member] of [...front.knees.entries()].reverse()) {
    at(member, (point) => kneeMarker(context, scene, rank, point, options));
  }
  at(chosen, ([x, y]) => disc(context, x, y, options?.small ? 5 : 9.5, null, theme.ink, 2));
  at(hovered, ([x, y]) => {
    disc(context, x, y, 4.5, theme.palette[theme.paletteIndex[hovered]], theme.ink, 1.5);
  });
}

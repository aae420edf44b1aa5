// The style sheet's colours, for canvases, and the colour of each member.

const NAMES = ["card", "ink", "muted", "grid", "line", "faded", "wash"];

export const channels = (hex) => [1, 3, 5].map((at) => Number.parseInt(hex.slice(at, at + 2), 16));

export function blend(from, to, share) {
  const end = channels(to);
  return `rgb(${channels(from).map((start, at) => Math.round(start + share * (end[at] - start)))})`;
}

export function readTheme(data, state) {
  const style = getComputedStyle(document.documentElement);
  const [palette, paletteIndex] =
    state.colour === "front"
      ? [data.fronts.map(({ colour }) => colour), data.frontOf]
      : [data.errorColours, data.types];
  return {
    ...Object.fromEntries(NAMES.map((name) => [name, style.getPropertyValue(`--${name}`).trim()])),
    dark: style.colorScheme === "dark",
    font: style.fontFamily,
    palette,
    paletteIndex,
    colourOf: (member) => palette[paletteIndex[member]],
  };
}

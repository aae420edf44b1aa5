// Scales, and the frame of ticks and titles round a panel.
import { scaleLinear, scaleSqrt } from "d3-scale";
import { tickLabel } from "../format.js";
import { crisp, label, segment, title } from "./pen.js";

const ROOT_TICKS = [0, 0.01, 0.05, 0.1, 0.25, 0.5, 0.75, 1];
const FEW_ROOT_TICKS = [0, 0.1, 0.5, 1];
// In pixels. A hand that means the end of an axis stops about this near it.
const END_REACH = 5;

/** Rates from 0 to 1. A square-root scale spreads out the small ones, where choices are made. */
export function rateScale(kind, range) {
  if (kind === "linear") return scaleLinear([0, 1], range);
  const ticks = (count) => (count >= 4 ? ROOT_TICKS : FEW_ROOT_TICKS);
  return Object.assign(scaleSqrt([0, 1], range), { ticks });
}

export function spanScale([low = 0, high = 0], range) {
  const margin = 0.04 * (high - low) || 1;
  return scaleLinear([low - margin, high + margin], range);
}

/** Scales of equal unit length, which centre the extents in the box. */
export function equalScales(extents, { left, right, top, bottom }) {
  const spans = extents.map(([low, high]) => high - low);
  const unit = Math.max(spans[0] / (right - left), spans[1] / (bottom - top)) || 1;
  return [
    [left, right],
    [bottom, top],
  ].map((range, index) => {
    const middle = (extents[index][0] + extents[index][1]) / 2;
    const half = (unit * Math.abs(range[1] - range[0])) / 2;
    return scaleLinear([middle - half, middle + half], range);
  });
}

/** The value at a pixel, with no more digits than a pixel can tell apart. */
function roundedValue(scale, pixel) {
  const [low, high] = scale.range().toSorted((a, b) => a - b);
  let inside = pixel;
  if (pixel <= low + END_REACH) inside = low;
  if (pixel >= high - END_REACH) inside = high;
  const value = scale.invert(inside);
  const step = Math.abs(scale.invert(inside + 1) - scale.invert(inside - 1));
  return Number(value.toFixed(Math.max(0, Math.min(20, Math.ceil(-Math.log10(step))))));
}

/** The range between two pixels. An end dragged to the edge of the scale is left open. */
export function brushedRange(scale, from, to) {
  const [low, high] = [from, to].map((pixel) => roundedValue(scale, pixel)).sort((a, b) => a - b);
  const [least, most] = scale.range().map((pixel) => roundedValue(scale, pixel));
  return [low <= least ? null : low, high >= most ? null : high];
}

/** The pixels, in rising order, that a range covers on a scale. */
export function pixelsOf(scale, range = [null, null]) {
  const [least, most] = scale.domain();
  const ends = [range[0] ?? least, range[1] ?? most];
  return ends.map((end) => scale(Math.max(least, Math.min(most, end)))).sort((a, b) => a - b);
}

/** A title may break before its arrow, unless it says where else. */
function titleOf({ short, label }) {
  const text = short ?? label;
  return text.includes("\n") ? text : text.replace(" → ", "\n→ ");
}

export function drawFrame(context, theme, panel, { below = true, beside = true, size = 11 } = {}) {
  const { x, y, xAxis, yAxis } = panel;
  const [left, right] = x.range();
  const [bottom, top] = y.range();
  const small = size < 11;
  for (const tick of x.ticks(Math.max(2, (right - left) / 70))) {
    segment(context, crisp(x(tick)), top, crisp(x(tick)), bottom, theme.grid);
    const text = tickLabel(tick, xAxis.percent).replace(small ? "%" : "", "");
    if (below) label(context, theme, text, x(tick), bottom + 12, { size });
  }
  for (const tick of y.ticks(Math.max(2, (bottom - top) / 55))) {
    segment(context, left, crisp(y(tick)), right, crisp(y(tick)), theme.grid);
    const text = tickLabel(tick, yAxis.percent).replace(small ? "%" : "", "");
    if (beside) label(context, theme, text, left - 7, y(tick), { align: "right", size });
  }
  context.strokeStyle = theme.grid;
  context.strokeRect(
    crisp(left),
    crisp(top),
    crisp(right) - crisp(left),
    crisp(bottom) - crisp(top),
  );
  if (below) {
    title(context, theme, titleOf(xAxis), (left + right) / 2, bottom + 33, {
      room: right - left + 10,
    });
  }
  if (beside) {
    const options = { angle: -Math.PI / 2, room: bottom - top + 10 };
    title(context, theme, titleOf(yAxis), left - (small ? 42 : 50), (top + bottom) / 2, options);
  }
}

// The ranges that `rocfront pick` can state: ceilings on errors, floors on recall and precision.
import { precision } from "./axes.js";
import { SLACK } from "./choose.js";

function limitOn(data, key, [low, high]) {
  const [kind, position] = key.split(":");
  const [truth, called] = [Math.floor(position / data.q), position % data.q];
  if (kind === "precision") return { kind, true: null, called, bound: low };
  if (kind !== "cell") return null;
  return truth === called
    ? { kind: "recall", true: truth, called: null, bound: low }
    : { kind: "rate", true: truth, called, bound: high };
}

/** Each has its axis's `key`, the `limit` as a rule file holds it, and that limit as a `range`. */
export const limitsOf = (data, ranges) =>
  Object.entries(ranges).flatMap(([key, ends]) => {
    const limit = limitOn(data, key, ends);
    if (limit?.bound == null || limit.bound < 0 || limit.bound > 1) return [];
    return { key, limit, range: limit.kind === "rate" ? [null, limit.bound] : [limit.bound, null] };
  });

/** A rule picked by hand may break the limits; then they say nothing about it. */
export const limitsMet = (data, { state, remains, chosen }) =>
  remains[chosen] ? limitsOf(data, state.ranges) : [];

/** The limits that the chosen rule meets on the selection rows but not on the held-out ones. */
export function limitsSlipped(data, scene) {
  const { state, front, chosen } = scene;
  const priors = Object.keys(state.priors).length ? scene.priors : front.shownShares;
  return limitsMet(data, scene).flatMap(({ key, limit }) => {
    const value =
      limit.kind === "precision"
        ? precision(data.shown, chosen, limit.called, priors) || 0
        : data.shown[key.split(":")[1]][chosen];
    const excess = limit.kind === "rate" ? value - limit.bound : limit.bound - value;
    return excess > SLACK ? { key, bound: limit.bound, value } : [];
  });
}

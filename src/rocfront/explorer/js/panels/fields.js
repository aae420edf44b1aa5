// The fields in which conditions are typed. Each is a label with a `show(scene)` of its own.
import { element } from "../dom.js";
import { points } from "../format.js";
import { MOST_COST } from "../model/state.js";
import { numberField } from "./numberField.js";

function field(app, caption, options, read) {
  const { input, show } = numberField(app, options);
  const node = element(
    "label.field",
    {},
    element("span", {}, caption),
    input,
    element("i", {}, options.percent ? "%" : ""),
  );
  return {
    node,
    show(scene) {
      const [value, placeholder] = read(scene);
      show(scene, value, placeholder);
      node.classList.toggle("set", value != null);
    },
  };
}

export const costField = (app, { index, truth, called, usualCost }) =>
  field(
    app,
    "cost",
    {
      table: "costs",
      key: index,
      label: `Cost of calling true ${app.data.classes[truth]} ${app.data.classes[called]}`,
      most: MOST_COST,
    },
    ({ state }) => [state.costs[index], String(usualCost)],
  );

export const priorField = (app, truth) =>
  field(
    app,
    "share",
    {
      table: "priors",
      key: truth,
      label: `Share of ${app.data.classes[truth]} where the rule will be used, in percent`,
      percent: true,
    },
    ({ state, priors }) => [state.priors[truth], points(priors[truth])],
  );

/** One end of the range on an axis: its floor ("min") or its ceiling ("max"). */
export function limitField(app, key, caption) {
  const end = caption === "min" ? 0 : 1;
  return field(
    app,
    caption,
    {
      table: "ranges",
      key,
      end,
      label: `${end ? "Highest" : "Lowest"} ${app.axis(key).fullLabel} allowed, in percent`,
      percent: true,
      entryFor(bound) {
        const ends = (app.state.ranges[key] ?? [null, null]).with(end, bound);
        return ends.some((each) => each !== null) ? ends : null;
      },
    },
    ({ state }) => [state.ranges[key]?.[end], "–"],
  );
}

// The fields in which conditions are typed. Each is a label with a `show(scene)` of its own.
import { element, numberField } from "../dom.js";
import { points } from "../format.js";

function field(caption, unit, options, read) {
  const { input, show } = numberField(options);
  const node = element(
    "label.field",
    {},
    element("span", {}, caption),
    input,
    element("i", {}, unit),
  );
  return {
    node,
    show(scene) {
      const [value, placeholder] = read(scene);
      show(value, placeholder);
      node.classList.toggle("set", value != null);
    },
  };
}

export const costField = (app, { index, truth, called }) =>
  field(
    "cost",
    "",
    {
      label: `Cost of calling true ${app.data.classes[truth]} ${app.data.classes[called]}`,
      least: 0,
      most: 1e15,
      onvalue: (cost) => app.edit("costs", { [index]: cost }),
    },
    ({ state }) => [state.costs[index], "1"],
  );

export const priorField = (app, truth) =>
  field(
    "share",
    "%",
    {
      label: `Share of ${app.data.classes[truth]} where the rule will be used, in percent`,
      percent: true,
      least: 0,
      most: 1,
      onvalue: (share) => app.edit("priors", { [truth]: share }),
    },
    ({ state, priors }) => [state.priors[truth], points(priors[truth])],
  );

/** One end of the range on an axis: its floor ("min") or its ceiling ("max"). */
export function limitField(app, key, caption) {
  const end = caption === "min" ? 0 : 1;
  return field(
    caption,
    "%",
    {
      label: `${end ? "Highest" : "Lowest"} ${app.axis(key).label} allowed, in percent`,
      percent: true,
      least: 0,
      most: 1,
      onvalue(bound) {
        const ends = (app.state.ranges[key] ?? [null, null]).with(end, bound);
        app.edit("ranges", { [key]: ends.some((each) => each !== null) ? ends : null });
      },
    },
    ({ state }) => [state.ranges[key]?.[end], "–"],
  );
}

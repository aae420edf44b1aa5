// The chosen rule, in a sentence or two.
import { greatest, sum } from "d3-array";
import { button, element, setChildren, setText } from "../dom.js";
import { kneeLetter } from "../drawing/markers.js";
import { figure, percent, whole } from "../format.js";
import { baselineCost, expectedCost, membersWithin } from "../model/choose.js";
import { memberName } from "../model/data.js";
import { hasConditions } from "../model/state.js";

const strong = (text) => element("strong", {}, text);

function performance(data, { state, front, chosen, priors, weights }) {
  const rate = ({ cell }) => data.shown[cell][chosen];
  const wrong = sum(data.errors, (error) => priors[error.truth] * rate(error));
  const costliest = greatest(data.errors, (error) => weights[error.index] * rate(error));
  const mix = Object.keys(state.priors).length ? " in your class mix" : "";
  const rows = front.heldOut ? "held-out rows" : "the rows that chose it";
  const lead = ["This rule is right on ", strong(percent(1 - wrong)), ` of ${rows}${mix}. `];
  if (weights[costliest.index] * rate(costliest) === 0) return lead;
  const [truth, called] = [costliest.truth, costliest.called].map((at) => data.classes[at]);
  return [
    ...lead,
    "Its costliest mistake: ",
    element("mark", { "--colour": costliest.colour }, `${percent(rate(costliest))} of “${truth}”`),
    " is called ",
    strong(`“${called}”`),
    ".",
  ];
}

function saving(data, { front, chosen, weights }) {
  const cost = expectedCost(data, data.shown, chosen, weights);
  const lead = ["It costs ", strong(figure(cost)), " a row"];
  if (!front.argmax) return [...lead, "."];
  const plain = baselineCost(data, front.argmax, weights);
  const argmax = "argmax (the top score).";
  if (Math.abs(cost - plain) <= 1e-9 * plain) return [...lead, `, the same as ${argmax}`];
  if (plain === 0) return [...lead, `, more than ${argmax}`];
  const ratio = cost / plain;
  if (Math.abs(ratio - 1) < 0.001) return [...lead, `, about the same as ${argmax}`];
  const change =
    ratio >= 2
      ? `${ratio.toFixed(1)} times as much`
      : `${percent(Math.abs(ratio - 1))} ${ratio < 1 ? "less" : "more"}`;
  return [...lead, ", ", strong(change), ratio >= 2 ? " as " : " than ", argmax];
}

/** Names a range that, if it alone were eased, would let a rule through. */
function wayOut(data, { state, front, axisOf }) {
  for (const [key, [low, high]] of Object.entries(state.ranges).reverse()) {
    const { [key]: _, ...others } = state.ranges;
    const within = membersWithin(data, others, state.units, axisOf);
    const axis = axisOf(key);
    const gap = (value) => Math.max((low ?? -Infinity) - value, value - (high ?? Infinity));
    const values = axis.values.filter(
      (_, at) => within[at] && data.fronts[data.frontOf[at]] === front,
    );
    const nearest = greatest(values, (value) => -gap(value));
    if (nearest === undefined) continue;
    // Rounded away from the limit, so that typing it in does let that rule through.
    const outward = nearest > (high ?? Infinity) ? Math.ceil : Math.floor;
    const text = axis.percent ? `${whole(outward(1000 * nearest) / 10)}%` : figure(nearest);
    return [
      "The nearest that ",
      strong(axis.label),
      " can come, given the rest, is ",
      strong(text),
      ".",
    ];
  }
  return ["Ease or remove some of them."];
}

/** Writes a threshold briefly, unless that would make 0.9999999 look like 1. */
function short(cut) {
  const brief = String(Number(cut.toPrecision(6)));
  return brief.length < 4 && Math.abs(brief - cut) > 1e-15 ? String(cut) : brief;
}

/** A rule that is one threshold can simply be stated. */
function threshold({ classes }, { front, chosen }) {
  if (!front.scoreName) return [];
  const cut = front.rules.fields[0].values[chosen - front.start];
  const [below, above] = front.rules.template.policy.calls.map((at) => `“${classes[at]}”`);
  if (Math.abs(cut) === Number.MAX_VALUE)
    return [`It calls every row ${cut < 0 ? above : below}. `];
  return [`It calls ${above} where ${front.scoreName} is above `, strong(short(cut)), ". "];
}

function origin({ state, front, chosen, pinned, remains }) {
  if (chosen === null) return "No rule";
  const knee = front.knees.indexOf(chosen);
  const name = knee < 0 ? memberName(front, chosen) : `Knee ${kneeLetter(knee)}`;
  if (pinned) return `${name}, your pick${remains[chosen] ? "" : ", outside your limits"}`;
  return hasConditions(state)
    ? "The cheapest rule for your conditions"
    : "The cheapest rule if all mistakes cost the same";
}

export function verdictPanel(app) {
  const { data } = app;
  const heading = element("h2");
  const release = button("Back to cheapest", () => app.condition({}), { class: "link" });
  const [first, second] = [element("p.lead"), element("p")];
  const node = element(
    "section.verdict",
    {},
    element("header", {}, heading, release),
    element("div", { role: "status" }, first, second),
  );
  app.subscribe((scene) => {
    const { chosen, front, problem } = scene;
    setText(heading, `${data.fronts.length > 1 ? `${front.name} · ` : ""}${origin(scene)}`);
    release.hidden = !scene.pinned;
    node.dataset.member = chosen === null ? "" : chosen - front.start;
    if (chosen !== null) {
      setChildren(first, performance(data, scene));
      setChildren(second, [...threshold(data, scene), ...saving(data, scene)]);
    } else {
      setText(first, problem ?? "No rule meets all of your limits.");
      setChildren(second, problem ? [] : wayOut(data, scene));
    }
  });
  return node;
}

// The chosen rule, in a sentence or two.
import { greatest } from "d3-array";
import { button, element, setChildren, setText } from "../dom.js";
import { kneeLetter } from "../drawing/markers.js";
import { figure, percent, whole } from "../format.js";
import { accuracy, baselines, regret, shownRates } from "../model/choose.js";
import { memberName, memberNumber } from "../model/data.js";
import { rangesToEase } from "../model/easing.js";
import { hasConditions } from "../model/state.js";
import { NO_RULE } from "./alert.js";

const strong = (text) => element("strong", {}, text);

function performance(data, scene) {
  const { state, front, chosen, weights } = scene;
  const rate = ({ cell }) => data.shown[cell][chosen];
  const costliest = greatest(data.errors, (error) => weights[error.cell] * rate(error));
  const mix = Object.keys(state.priors).length ? " in your class mix" : "";
  const rows = front.heldOut ? "held-out rows" : "the rows that chose it";
  const lead = [
    "This rule is right on ",
    strong(percent(accuracy(data, scene))),
    ` of ${rows}${mix}. `,
  ];
  if (weights[costliest.cell] * rate(costliest) === 0) return lead;
  const [truth, called] = [costliest.truth, costliest.called].map((at) => data.labels[at]);
  return [
    ...lead,
    "Its costliest mistake: ",
    element("mark", { "--colour": costliest.colour }, `${percent(rate(costliest))} of “${truth}”`),
    " is called ",
    strong(`“${called}”`),
    ".",
  ];
}

/** Compares two regrets. */
function relativeTo(own, plain) {
  if (Math.abs(own - plain) <= 1e-9 * plain) return ["the same as"];
  if (plain === 0) return ["more than"];
  const ratio = own / plain;
  if (Math.abs(ratio - 1) < 0.001) return ["about the same as"];
  if (ratio >= 2) return [strong(`${ratio.toFixed(1)} times as much`), " as"];
  return [strong(`${percent(Math.abs(ratio - 1))} ${ratio < 1 ? "less" : "more"}`), " than"];
}

/** A share of a cost that includes gains would mean nothing, so shares are of the avoidable part. */
function saving(data, scene) {
  const own = regret(scene, shownRates(data, scene.chosen));
  const { argmax, constant, constantClass } = baselines(data, scene);
  const avoidable = scene.floor ? ` That is ${figure(own)} above a perfect rule's cost` : "";
  return [
    "It costs ",
    strong(figure(scene.floor + own)),
    ` per row${avoidable && "."}${avoidable}: `,
    ...(argmax === null ? [] : [...relativeTo(own, argmax), " argmax (the top score), and "]),
    ...relativeTo(own, constant),
    ` always calling “${data.labels[constantClass]}”.`,
  ];
}

/** Rounds away from the limit, so that typing the figure in does let a rule through. */
function eased({ axis, value, isCeiling }) {
  const outward = isCeiling ? Math.ceil : Math.floor;
  const slack = isCeiling ? -1e-10 : 1e-10;
  return axis.percent ? `${whole(outward(1000 * value + slack) / 10)}%` : figure(value);
}

function wayOut(data, scene) {
  const ranges = rangesToEase(data, scene);
  const steps = ranges.map((each) => [strong(each.axis.label), strong(eased(each))]);
  const afresh = scene.front.source
    ? " This page holds only some rules, so the command below may still find one in the rows."
    : "";
  if (!steps.length) return [`Remove some of them.${afresh}`];
  if (steps.length === 1) {
    const [[name, value]] = steps;
    return ["The nearest that ", name, " can come, given the rest, is ", value, `.${afresh}`];
  }
  const list = steps.flatMap(([name, value]) => [" and ", name, " to ", value]).slice(1);
  return ["Easing one is not enough. Ease ", ...list, `.${afresh}`];
}

/** A rule that is one threshold can simply be stated, in digits that read back as the same cut. */
function threshold({ labels }, { front, chosen }) {
  if (!front.scoreName) return [];
  const cut = front.rules.fields[0].values[chosen - front.start];
  const [below, above] = front.rules.template.policy.calls.map((at) => `“${labels[at]}”`);
  if (Math.abs(cut) === Number.MAX_VALUE)
    return [`It calls every row ${cut < 0 ? above : below}. `];
  return [`It calls ${above} where ${front.scoreName} is above `, strong(String(cut)), ". "];
}

function origin({ state, front, chosen, pinned, remains }) {
  if (chosen === null) return "No rule";
  const knee = front.knees.indexOf(chosen);
  const name = knee < 0 ? memberName(front, chosen) : `Knee ${kneeLetter(knee)}`;
  if (pinned) return `${name}, your pick${remains[chosen] ? "" : ", outside your limits"}`;
  return hasConditions(state)
    ? "The cheapest rule here for your conditions"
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
    node.dataset.member = chosen === null ? "" : memberNumber(front, chosen);
    if (chosen !== null) {
      setChildren(first, performance(data, scene));
      setChildren(second, [...threshold(data, scene), ...saving(data, scene)]);
    } else {
      setText(first, problem ?? NO_RULE);
      setChildren(second, problem ? [] : wayOut(data, scene));
    }
  });
  return node;
}

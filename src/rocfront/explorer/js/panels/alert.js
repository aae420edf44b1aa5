// What must not be missed. It stays in sight however the page is scrolled.
import { element, setText } from "../dom.js";
import { precisePercent } from "../format.js";
import { limitsSlipped } from "../model/limits.js";

export const NO_RULE = "No rule on this page meets all of your limits.";

function alertText(data, scene) {
  const { problem, chosen, remains, front } = scene;
  if (chosen === null) return problem ?? NO_RULE;
  if (!remains[chosen]) return "The rule that you picked is outside your limits.";
  const slips = limitsSlipped(data, scene).map(({ key, value, bound }) => {
    return `${scene.axisOf(key).label} is ${precisePercent(value, bound)}`;
  });
  if (!slips.length) return "";
  const limits = slips.length > 1 ? "limits" : "limit";
  return `On ${front.heldOut ? "held-out" : "the test"} rows ${slips.join(" and ")}, past your ${limits}. Leave a margin for chance.`;
}

export function alertLine(app, selector, attributes) {
  const node = element(selector, attributes);
  app.subscribe((scene) => setText(node, alertText(app.data, scene)));
  return node;
}

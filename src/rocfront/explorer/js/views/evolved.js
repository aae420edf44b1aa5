// What an evolved front's rules read, and whether the front was worth evolving.
import { element } from "../dom.js";
import { counted } from "../format.js";
import { card, sentences } from "./card.js";

const MOST_IN_SIGHT = 30;

export function evolvedView({ data: { features = [], verdicts = [], fronts } }) {
  if (!features.length && !verdicts.length) return null;
  const list = element(
    "details.features",
    { open: features.length <= MOST_IN_SIGHT },
    element("summary", {}, `Its rules use ${counted(features.length, "feature")}`),
    element("ul", {}, ...features.map((name) => element("li", {}, name))),
  );
  return card(
    {
      id: "evolved",
      title: "The evolved front",
      hint: fronts[0].notes.join(" ") || "How it fares.",
      wide: true,
    },
    sentences(verdicts),
    features.length > 0 && list,
  );
}

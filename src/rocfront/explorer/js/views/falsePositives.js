// False-positive space, for three classes.
import { createSpace } from "../drawing/space.js";
import { card } from "./card.js";

export function falsePositivesView(app) {
  if (!app.data.maps.space) return null;
  const { plot, topDown } = createSpace(app, "space", "spaceAngles");
  return card(
    {
      id: "space",
      title: "False-positive space",
      hint: "How much goes wrongly into each class; the corner at 0 is perfect. Drag to turn, shift-drag to select.",
      controls: [topDown],
      note: app.data.maps.space.note,
    },
    plot,
  );
}

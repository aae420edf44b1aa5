// Neuroscale, in three dimensions or two.
import { chooser } from "../dom.js";
import { createFlatMap } from "../drawing/flatMap.js";
import { createSpace } from "../drawing/space.js";
import { card, liveText } from "./card.js";

export function neuroscaleView(app) {
  const { maps } = app.data;
  if (!maps.neuroscale3d) return null;
  const { plot, topDown } = createSpace(app, "neuroscale3d", "neuroscaleAngles");
  const flat = createFlatMap(app, "Neuroscale", () => "neuroscale");
  app.subscribe(({ state }) => {
    flat.hidden = state.neuroscale === "3d";
    plot.hidden = topDown.hidden = !flat.hidden;
  });
  const shown = ({ state }) => (state.neuroscale === "3d" ? maps.neuroscale3d : maps.neuroscale);
  const hint = (scene) =>
    scene.state.neuroscale === "3d"
      ? "Rules that make similar mistakes lie close together. Drag to turn, shift-drag to select."
      : maps.neuroscale.hint;
  const dimensions = [
    ["3d", "3-D"],
    ["2d", "2-D"],
  ];
  return card(
    {
      id: "neuroscale",
      title: "Neuroscale",
      hint: liveText(app, hint),
      controls: [topDown, chooser(app, "neuroscale", "Dimensions", dimensions)],
      note: liveText(app, (scene) => shown(scene).note),
    },
    plot,
    flat,
  );
}

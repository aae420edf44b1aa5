// How many rules remain, and every brushed range as numbers.
import { button, element, setText, swatch } from "../dom.js";
import { counted, whole } from "../format.js";
import { namedKeys } from "../model/axes.js";
import { hasConditions, NO_CONDITIONS } from "../model/state.js";
import { alertLine } from "./alert.js";
import { legend } from "./legend.js";
import { numberField } from "./numberField.js";

const remover = (label, onclick) => button("×", onclick, { "aria-label": `Remove ${label}` });

function rangeChip(app, key) {
  const { label, fullLabel, colour, percent } = app.axis(key);
  const ends = ["from", "to"].map((word, end) =>
    numberField(app, {
      table: "ranges",
      key,
      end,
      label: `${fullLabel} ${word}${percent ? ", in percent" : ""}`,
      percent,
      most: Number.MAX_VALUE,
      entryFor: (value) => app.state.ranges[key].with(end, value),
    }),
  );
  const node = element(
    "span.chip",
    { "data-axis": key },
    colour && swatch(colour),
    element("span.name", { title: fullLabel }, label),
    ends[0].input,
    "to",
    ends[1].input,
    percent && "%",
    remover(`the range on ${label}`, () => app.edit("ranges", { [key]: null })),
  );
  const open = percent ? ["0", "100"] : ["−∞", "∞"];
  const show = (scene) => {
    for (const [end, field] of ends.entries())
      field.show(scene, scene.state.ranges[key][end], open[end]);
  };
  return { node, show };
}

function rangeChips(app) {
  const chips = new Map();
  const unitCount = element("span.name");
  const clearUnits = remover("the hexagons", () => app.condition({ units: [] }));
  const units = element("span.chip", {}, unitCount, clearUnits);
  const row = element("div.chips", {}, units);
  app.subscribe((scene) => {
    const { state } = scene;
    units.hidden = !state.units.length;
    setText(unitCount, counted(state.units.length, "hexagon"));
    for (const [key, { node }] of chips) {
      if (key in state.ranges) continue;
      node.remove();
      chips.delete(key);
    }
    for (const key of Object.keys(state.ranges)) {
      if (!chips.has(key)) {
        chips.set(key, rangeChip(app, key));
        row.append(chips.get(key).node);
      }
      chips.get(key).show(scene);
    }
  });
  return row;
}

function rangeMenu(app) {
  const keys = namedKeys(app.data);
  const menu = element(
    "select.add",
    {
      "aria-label": "Add a range",
      onchange() {
        const key = menu.value;
        app.edit("ranges", { [key]: app.state.ranges[key] ?? [null, null] });
        app.render();
        menu.selectedIndex = 0;
        const inputs = document.querySelectorAll(`.chip[data-axis="${key}"] input`);
        inputs[app.axis(key).colour ? 1 : 0].focus();
      },
    },
    element("option", { hidden: true }, "Add a range"),
    keys.map((key) => element("option", { value: key }, app.axis(key).label)),
  );
  return menu;
}

/** If the bar grew during a drag, the plot would move from under the pointer. */
function holdStillInDrags(bar) {
  addEventListener("pointerdown", ({ target }) => {
    if (target.tagName === "CANVAS") bar.style.height = `${bar.getBoundingClientRect().height}px`;
  });
  for (const type of ["pointerup", "pointercancel"]) {
    addEventListener(type, () => bar.style.removeProperty("height"));
  }
}

export function filtersPanel(app) {
  const [count, rest] = [element("b"), element("span")];
  const undo = button("Undo", app.undo);
  const reset = button("Reset", () => app.condition(NO_CONDITIONS));
  app.subscribe(({ state, front, remaining, pinned, problem }) => {
    setText(count, whole(remaining));
    setText(rest, ` of ${counted(front.size, "rule")} ${remaining === 1 ? "remains" : "remain"}`);
    undo.disabled = !app.canUndo();
    reset.disabled = !pinned && !problem && !hasConditions(state);
  });
  const remaining = element("p.remaining", { role: "status" }, count, rest);
  const contents = element(
    "div",
    {},
    element("div.ranges", {}, remaining, element("div.controls", {}, rangeMenu(app), undo, reset)),
    rangeChips(app),
    alertLine(app, "p.alert", { "aria-hidden": "true" }),
    legend(app),
  );
  const bar = element("section.filters", { "aria-label": "Ranges" }, contents);
  holdStillInDrags(bar);
  return bar;
}

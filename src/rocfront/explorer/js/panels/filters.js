// How many rules remain, and every brushed range as numbers.
import { button, element, numberField, setText, swatch } from "../dom.js";
import { counted, whole } from "../format.js";
import { namedKeys } from "../model/axes.js";
import { hasConditions } from "../model/state.js";
import { legend } from "./legend.js";

const remover = (label, onclick) => button("×", onclick, { "aria-label": `Remove ${label}` });

function rangeChip(app, key) {
  const { label, colour, percent } = app.axis(key);
  const ends = ["from", "to"].map((word, end) =>
    numberField({
      label: `${label} ${word}${percent ? ", in percent" : ""}`,
      percent,
      ...(percent && { least: 0, most: 1 }),
      onvalue: (value) => app.edit("ranges", { [key]: app.state.ranges[key].with(end, value) }),
    }),
  );
  const node = element(
    "span.chip",
    { "data-axis": key },
    colour && swatch(colour),
    element("span.name", { title: label }, label),
    ends[0].input,
    "to",
    ends[1].input,
    percent && "%",
    remover(`the range on ${label}`, () => app.edit("ranges", { [key]: null })),
  );
  const open = percent ? ["0", "100"] : ["−∞", "∞"];
  const show = (range) => {
    for (const [end, field] of ends.entries()) field.show(range[end], open[end]);
  };
  return { node, show };
}

function rangeChips(app) {
  const chips = new Map();
  const unitCount = element("span.name");
  const clearUnits = remover("the hexagons", () => app.condition({ units: [] }));
  const units = element("span.chip", {}, unitCount, clearUnits);
  const row = element("div.chips", {}, units);
  app.subscribe(({ state }) => {
    units.hidden = !state.units.length;
    setText(unitCount, counted(state.units.length, "hexagon"));
    for (const [key, { node }] of chips) {
      if (key in state.ranges) continue;
      node.remove();
      chips.delete(key);
    }
    for (const [key, range] of Object.entries(state.ranges)) {
      if (!chips.has(key)) {
        chips.set(key, rangeChip(app, key));
        row.append(chips.get(key).node);
        row.scrollLeft = row.scrollWidth;
      }
      chips.get(key).show(range);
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

export function filtersPanel(app) {
  const [count, rest] = [element("b"), element("span")];
  const reset = button("Reset", () =>
    app.condition({ costs: {}, priors: {}, ranges: {}, units: [] }),
  );
  app.subscribe(({ state, front, remaining, pinned }) => {
    setText(count, whole(remaining));
    setText(rest, ` of ${counted(front.size, "rule")} ${remaining === 1 ? "remains" : "remain"}`);
    reset.disabled = !pinned && !hasConditions(state);
  });
  const remaining = element("p.remaining", { role: "status" }, count, rest);
  return element(
    "section.filters",
    { "aria-label": "Ranges" },
    element("div.ranges", {}, remaining, rangeChips(app), rangeMenu(app), reset),
    legend(app),
  );
}

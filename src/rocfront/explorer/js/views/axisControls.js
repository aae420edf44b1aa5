// Choosing and ordering the axes of the parallel coordinates and the pairwise plots.
import { button, element, setText } from "../dom.js";

function move(app, error, position) {
  const others = app.state.axes.filter((index) => index !== error);
  const axes = others.toSpliced(Math.max(position, 0), 0, error);
  if (axes.join() !== app.state.axes.join()) app.update({ axes });
}

function heading(app, { index, truth, called, name, colour }, row) {
  const node = element(
    "button.heading",
    {
      type: "button",
      title: `${name}. Drag, or press the left and right arrows, to move this axis.`,
      "data-error": index,
      "--colour": colour,
      onkeydown(event) {
        const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
        if (!step) return;
        event.preventDefault();
        move(app, index, app.state.axes.indexOf(index) + step);
      },
      onpointerdown(event) {
        const dragging = new AbortController();
        const { signal } = dragging;
        const follow = ({ clientX }) => {
          const { left, width } = row.getBoundingClientRect();
          move(app, index, Math.floor(((clientX - left) / width) * app.state.axes.length));
        };
        if (event.button !== 0) return;
        addEventListener("pointermove", follow, { signal });
        addEventListener("pointerup", () => dragging.abort(), { signal });
        addEventListener("pointercancel", () => dragging.abort(), { signal });
      },
    },
    element("span", {}, app.data.labels[truth]),
    element("span", {}, `→ ${app.data.labels[called]}`),
  );
  return node;
}

export function axisHeadings(app) {
  const row = element("div.headings");
  const nodes = app.data.errors.map((error) => heading(app, error, row));
  let shown = null;
  app.subscribe(({ state }) => {
    if (shown === state.axes) return;
    shown = state.axes;
    const focused = document.activeElement;
    row.replaceChildren(...shown.map((index) => nodes[index]));
    if (row.contains(focused)) focused.focus();
  });
  return row;
}

/** A confusion matrix of tick boxes, one for each kind of mistake. */
export function axisPicker(app) {
  const { labels: classes, errors, firstAxes } = app.data;
  const boxes = errors.map(({ index, name, colour }) =>
    element("input", {
      type: "checkbox",
      "aria-label": name,
      title: name,
      "--colour": colour,
      onchange({ target }) {
        const others = app.state.axes.filter((each) => each !== index);
        app.update({ axes: target.checked ? [...others, index] : others });
      },
    }),
  );
  const boxAt = (truth, called) =>
    boxes[errors.findIndex((error) => error.truth === truth && error.called === called)];
  const name = (text, scope) => element("th", { scope, title: text }, element("span", {}, text));
  const table = element(
    "table",
    {},
    element(
      "tr",
      {},
      element("td", {}, "true ↓ called →"),
      classes.map((text) => name(text, "col")),
    ),
    classes.map((text, truth) =>
      element(
        "tr",
        {},
        name(text, "row"),
        classes.map((_, called) => element("td", {}, boxAt(truth, called))),
      ),
    ),
  );
  const summary = element("summary");
  app.subscribe(({ state }) => {
    setText(summary, `Axes: ${state.axes.length} of ${errors.length}`);
    for (const [index, box] of boxes.entries()) {
      box.checked = state.axes.includes(index);
      box.disabled = box.checked && state.axes.length <= 2;
    }
  });
  const shortcuts = element(
    "div.controls",
    {},
    button("All", () => app.update({ axes: errors.map(({ index }) => index) })),
    button("As at first", () => app.update({ axes: firstAxes })),
  );
  const picker = element("details.picker", {}, summary, element("div", {}, table, shortcuts));
  addEventListener("pointerdown", ({ target }) => picker.contains(target) || close());
  picker.addEventListener("keydown", ({ key }) => key === "Escape" && close());
  function close() {
    picker.open = false;
  }
  return picker;
}

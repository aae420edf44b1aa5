// Builders for the page's elements. Children are appended as text, so names cannot become markup.

export function element(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) node.style.setProperty(name, value);
    else if (value != null && value !== false) node.setAttribute(name, value === true ? "" : value);
  }
  node.append(...children.flat().filter((child) => child != null && child !== false));
  return node;
}

// Rewriting an element makes the browser lay it out again, even if it then says the same.
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

export function setChildren(node, children) {
  const draft = node.cloneNode();
  draft.append(...children);
  if (!draft.isEqualNode(node)) node.replaceChildren(...draft.childNodes);
}

export const button = (label, onclick, attributes = {}) =>
  element("button", { type: "button", onclick, ...attributes }, label);

export const row = (tag, cells) =>
  element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));

export const swatch = (colour) => element("span.swatch", { "--colour": colour });

/** A row of buttons, or a menu if `compact`, that sets one key of the state. */
export function chooser(app, key, label, options, { compact = false } = {}) {
  if (compact) {
    const menu = element(
      "select",
      {
        "aria-label": label,
        onchange: () => app.update({ [key]: options[menu.selectedIndex][0] }),
      },
      options.map(([, text]) => element("option", {}, text)),
    );
    app.subscribe(({ state }) => {
      menu.selectedIndex = Math.max(
        options.findIndex(([value]) => value === state[key]),
        0,
      );
    });
    return menu;
  }
  const buttons = options.map(([value, text]) => button(text, () => app.update({ [key]: value })));
  app.subscribe(({ state }) => {
    for (const [index, [value]] of options.entries()) {
      buttons[index].setAttribute("aria-pressed", value === state[key]);
    }
  });
  return element("div.segments", { role: "group", "aria-label": label }, buttons);
}

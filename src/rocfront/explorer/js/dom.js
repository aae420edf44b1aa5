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

/**
 * A field for one number. `onvalue` gets null when it is emptied, and never an invalid number.
 * Invalid text stays marked and undoes the edit, whose first few keys may have been a number.
 */
export function numberField({
  label,
  percent = false,
  least = -Infinity,
  most = Infinity,
  onvalue,
}) {
  const scale = percent ? 100 : 1;
  const text = (value) => (value == null ? "" : String(Number((value * scale).toPrecision(12))));
  const input = element("input", {
    type: "text",
    inputmode: "decimal",
    autocomplete: "off",
    spellcheck: "false",
    "aria-label": label,
    title: label,
  });
  let current = null;
  let beforeEdit = null;
  let valid = true;
  input.addEventListener("input", () => {
    // A comma is a decimal point, unless it might as well part thousands, as in 1,000.
    const typed = input.value
      .replace("%", "")
      .trim()
      .replace(/(?<=^0),|,(?!\d{3}$)/, ".");
    const value = typed === "" ? null : Number((Number(typed) / scale).toPrecision(12));
    valid = value === null || (Number.isFinite(value) && value >= least && value <= most);
    input.setAttribute("aria-invalid", !valid);
    input.title = valid ? label : "Not used. Type a plain number in range, such as 1000 or 2.5.";
    onvalue(valid ? value : beforeEdit);
  });
  input.addEventListener("focus", () => {
    beforeEdit = current;
    input.select();
  });
  input.addEventListener("blur", () => show(current));
  function show(value, placeholder = input.placeholder) {
    current = value;
    if (input.placeholder !== placeholder) input.placeholder = placeholder;
    if (document.activeElement === input || (!valid && value === beforeEdit)) return;
    valid = true;
    input.title = label;
    if (input.value !== text(value)) input.value = text(value);
    input.removeAttribute("aria-invalid");
  }
  return { input, show };
}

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

// A field for one number.
import { element } from "../dom.js";
import { readNumber, writeNumber } from "../model/numbers.js";

/**
 * The field edits the entry `key` of one of the state's tables or, for a range, one `end` of it.
 * `entryFor(value)` gives the new entry; the value is null if the field is empty or unreadable.
 * Unreadable text is kept in the state, where it stops any rule from being chosen.
 */
export function numberField(app, { table, key, end = "", label, percent, most, entryFor }) {
  const id = `${table}/${key}/${end}`;
  const input = element("input", {
    type: "text",
    // The decimal keypad of a phone has no minus.
    inputmode: percent && "decimal",
    autocomplete: "off",
    spellcheck: "false",
    "aria-label": label,
    title: label,
  });
  const isInRange = (value) => (percent ? value >= 0 && value <= 1 : Math.abs(value) <= most);
  const wanted = percent ? "a number from 0 to 100" : "a plain number, such as 1000 or 2.5";
  let [typed, current] = [null, null];
  input.addEventListener("input", () => {
    const text = input.value;
    const value = text.trim() ? readNumber(text, { percent }) : null;
    const unread = value === null || isInRange(value) ? null : { text, label, wanted };
    typed = unread ? null : value;
    app.edit(table, { [key]: entryFor ? entryFor(typed) : typed }, { [id]: unread });
  });
  input.addEventListener("focus", () => input.select());
  input.addEventListener("blur", () => {
    if (!app.state.unread[id]) input.value = writeNumber(typed, { percent });
  });
  function show({ state }, value, placeholder) {
    const unread = state.unread[id];
    if (input.placeholder !== placeholder) input.placeholder = placeholder;
    input.setAttribute("aria-invalid", Boolean(unread));
    // What is being typed is left as it is, unless the conditions have changed from elsewhere.
    const isTyping = document.activeElement === input && typed === (value ?? null);
    const wasUnread = current?.text === input.value;
    [typed, current] = [value ?? null, unread];
    const text = unread?.text ?? writeNumber(value, { percent });
    if ((unread || wasUnread || !isTyping) && input.value !== text) input.value = text;
  }
  return { input, show };
}

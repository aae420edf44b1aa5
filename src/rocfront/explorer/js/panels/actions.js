// Leaving with the rule: its file, and the command that picks it.
import { button, element, setText } from "../dom.js";
import { whole } from "../format.js";
import { memberName } from "../model/data.js";
import { bayesRuleFile, pickCommand, rowsCommand, ruleFile } from "../model/export.js";
import { hasConditions } from "../model/state.js";
import { alertLine } from "./alert.js";

const FEEDBACK_MS = 1500;
const NEEDS_ROWS =
  "The page cannot tell how near this is to the best rule for your conditions. This computes that rule from your predictions:";
const IS_COMPUTED =
  "The rule above is the nearest one that was counted. The rule for exactly these costs is usually a few percent cheaper, but only this command can count it:";

function download(text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  element("a", { href, download: "rule.json" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Where the clipboard is closed to the page, as in many notebooks, the text is left selected. */
async function copy(node) {
  try {
    await navigator.clipboard.writeText(node.textContent);
    return true;
  } catch {
    getSelection().selectAllChildren(node);
    return document.execCommand("copy");
  }
}

function setCommand(node, parts) {
  if (node.textContent === parts.join(" ")) return;
  node.replaceChildren(...parts.flatMap((part) => [" ", element("span", {}, part)]).slice(1));
}

/** With no rule to pick from the front, the command looks for one in the rows. */
function commandFor(data, scene) {
  const { front, chosen, problem } = scene;
  if (chosen !== null) return front.file && pickCommand(data, scene);
  return !problem && front.source && rowsCommand(data, scene);
}

function noteFor({ front, chosen }) {
  const isMine = front.origins && chosen !== null;
  return [
    front.ruleNote,
    isMine && `This is your ${memberName(front, chosen).toLowerCase()}, counting from 0.`,
    front.numbers &&
      `The page holds ${whole(front.size)} of this model's ${whole(front.wholeSize)} rules.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** The page chooses among the rules that it holds; `pick` computes one from all the rows. */
function exactRule(app) {
  const command = element("code.from-rows", {
    tabindex: 0,
    "aria-label": "The command for the rows",
  });
  const words = element("p.note");
  const save = button("Download the exact rule", () => {
    app.render();
    if (!node.hidden && !save.hidden) download(bayesRuleFile(app.data, app.scene));
  });
  const node = element("div.exact", {}, words, command, save);
  app.subscribe((scene) => {
    const { state, front, chosen, pinned } = scene;
    node.hidden = !front.source || chosen === null || pinned || !hasConditions(state);
    if (node.hidden) return;
    // A limit can be met only by counting rows, which the page does not hold.
    save.hidden = !front.refitted || Object.keys(state.ranges).length + state.units.length > 0;
    setText(words, save.hidden ? NEEDS_ROWS : IS_COMPUTED);
    setCommand(command, rowsCommand(app.data, scene));
  });
  return node;
}

export function actionsPanel(app) {
  const { data } = app;
  const command = element("code.command", { tabindex: 0, "aria-label": "The matching command" });
  function saveRule() {
    // The last key typed may not have been drawn yet.
    app.render();
    if (!save.disabled) download(ruleFile(data, app.scene));
  }
  const save = button("Download rule", saveRule, {
    class: "primary",
  });
  const copier = button("Copy command", async () => {
    copier.textContent = (await copy(command)) ? "Copied" : "Press Ctrl+C";
    setTimeout(() => {
      copier.textContent = "Copy command";
    }, FEEDBACK_MS);
  });
  const withheld = element("p.note");
  app.subscribe((scene) => {
    const parts = commandFor(data, scene);
    save.disabled = scene.chosen === null || !scene.front.rules;
    copier.disabled = command.hidden = !parts;
    setCommand(command, parts || []);
    setText(withheld, noteFor(scene));
    withheld.hidden = !withheld.textContent;
  });
  const afterword = element(
    "section.afterword",
    {},
    command,
    withheld,
    exactRule(app),
    element(
      "p.note",
      {},
      element("b", {}, "This page certifies nothing."),
      " Limits chosen while looking at held-out figures need fresh rows for that: give them to ",
      element("code", {}, "pick"),
      " with ",
      element("code", {}, "--test"),
      ".",
    ),
  );
  const alert = alertLine(app, "p.alert.slipped", { role: "status" });
  return [element("div.actions", {}, alert, element("div.controls", {}, save, copier)), afterword];
}

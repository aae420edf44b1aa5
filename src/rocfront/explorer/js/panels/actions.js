// Leaving with the rule: its file, and the command that picks it.
import { button, element, setText } from "../dom.js";
import { memberName } from "../model/data.js";
import { pickCommand, ruleFile } from "../model/export.js";

const FEEDBACK_MS = 1500;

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

export function actionsPanel(app) {
  const { data } = app;
  const command = element("code.command", { tabindex: 0, "aria-label": "The matching command" });
  const save = button("Download rule", () => download(ruleFile(data, app.scene)), {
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
    const { front, chosen } = scene;
    save.disabled = chosen === null || !front.rules;
    copier.disabled = chosen === null || !front.file;
    command.hidden = !front.file;
    const parts = copier.disabled ? ["–"] : pickCommand(data, scene);
    if (command.textContent !== parts.join(" ")) {
      command.replaceChildren(
        ...parts.flatMap((part) => [" ", element("span", {}, part)]).slice(1),
      );
    }
    const mine =
      front.origins && chosen !== null
        ? ` This is your ${memberName(front, chosen).toLowerCase()}, counting from 0.`
        : "";
    setText(withheld, front.ruleNote + mine);
    withheld.hidden = !front.ruleNote;
  });
  const afterword = element(
    "section.afterword",
    {},
    command,
    withheld,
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
  return [element("div.actions.controls", {}, save, copier), afterword];
}

// The title, the headline figures and the light switch.
import { button, element, setText } from "../dom.js";

export function masthead(app) {
  const facts = element("dl.facts");
  const lights = button("", () => app.update({ theme: app.scene.theme.dark ? "light" : "dark" }));
  let shown = null;
  app.subscribe(({ front, theme }) => {
    setText(lights, theme.dark ? "Light" : "Dark");
    lights.setAttribute("aria-label", `Switch to the ${theme.dark ? "light" : "dark"} theme`);
    if (shown === front) return;
    shown = front;
    facts.replaceChildren(
      ...front.facts.map(({ name, value, meaning }) =>
        element("div", { title: meaning }, element("dt", {}, name), element("dd", {}, value)),
      ),
    );
  });
  return element(
    "header.masthead",
    {},
    element("span.brand", {}, "rocfront"),
    element("h1", { title: app.data.title }, app.data.title),
    facts,
    lights,
  );
}

export function warningsPanel({ data }) {
  const items = data.warnings.map((text) => element("li", {}, text));
  return items.length ? element("ul.warnings.wide", { "aria-label": "Warnings" }, items) : null;
}

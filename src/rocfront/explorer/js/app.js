// Holds the state. Each change makes a new scene, which every panel and view is a function of.
import { readTheme } from "./drawing/theme.js";
import { createAxes } from "./model/axes.js";
import { decide } from "./model/choose.js";
import { edited, fromFragment, stateSchema, toFragment } from "./model/state.js";

// Browsers refuse to rewrite the address many times a second.
const FRAGMENT_DELAY_MS = 250;

export function createApp(data) {
  const axis = createAxes(data);
  const schema = stateSchema(data, axis);
  const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
  const listeners = [];
  const painters = [];
  const hoverListeners = [];
  let state = fromFragment(schema, location.hash);
  let frame = null;
  let fragmentTimer = null;

  function render() {
    cancelAnimationFrame(frame);
    frame = null;
    const dark = state.theme === "auto" ? systemIsDark.matches : state.theme === "dark";
    document.documentElement.classList.toggle("dark", dark);
    app.scene = {
      state,
      ...decide(data, state, axis, app.scene?.remains),
      theme: readTheme(data, state),
    };
    for (const listener of listeners) listener(app.scene);
    // Plots measure themselves, so they come last: the page is then laid out only once.
    for (const paint of painters) paint();
  }

  function update(changes) {
    state = { ...state, ...changes };
    frame ??= requestAnimationFrame(render);
    // A notebook's frame has no address of its own.
    if (location.protocol === "about:") return;
    clearTimeout(fragmentTimer);
    fragmentTimer = setTimeout(
      () => history.replaceState(null, "", `#${toFragment(schema, state)}`),
      FRAGMENT_DELAY_MS,
    );
  }

  const app = {
    data,
    axis,
    scene: null,
    hovered: null,
    firstState: fromFragment(schema, ""),
    get state() {
      return state;
    },
    render,
    update,
    subscribe: (listener) => listeners.push(listener),
    onPaint: (paint) => painters.push(paint),
    onHover: (listener) => hoverListeners.push(listener),
    /** New conditions call for a new choice, so they let go of a rule picked by hand. */
    condition: (changes) => update({ ...changes, pinned: null }),
    edit: (table, changes) => app.condition({ [table]: edited(state[table], changes) }),
    pin: (member) => update({ pinned: member, front: data.frontOf[member] }),
    hover(member, event) {
      if (member === null && app.hovered === null) return;
      app.hovered = member;
      for (const listener of hoverListeners) listener(member, event);
    },
  };

  addEventListener("hashchange", ({ newURL }) =>
    update(fromFragment(schema, new URL(newURL).hash)),
  );
  systemIsDark.addEventListener("change", render);
  return app;
}

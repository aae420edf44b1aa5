// Holds the state. Each change makes a new scene, which every panel and view is a function of.
import { readTheme } from "./drawing/theme.js";
import { createHistory } from "./history.js";
import { createAxes } from "./model/axes.js";
import { decide } from "./model/choose.js";
import { conditionsOf, edited, fromFragment, stateSchema, toFragment } from "./model/state.js";

export function createApp(data) {
  const axis = createAxes(data);
  const schema = stateSchema(data, axis);
  const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
  const history = createHistory((each) => toFragment(schema, each));
  const listeners = [];
  const painters = [];
  const hoverListeners = [];
  let state = fromFragment(schema, location.hash);
  let frame = null;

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

  function show(changes) {
    state = { ...state, ...changes };
    frame ??= requestAnimationFrame(render);
    return state;
  }

  /** Changes the conditions, as a step that can be undone. */
  function step(changes) {
    const [before, after] = [state, show({ of: data.fingerprint, ...changes })];
    const [old, now] = [before, after].map((each) => JSON.stringify(conditionsOf(each)));
    if (old !== now) history.step(before, after);
  }

  /** `unread` comes from a field, and says if its text is no number. A gesture replaces such text. */
  function edit(table, changes, unread) {
    const replaced = Object.keys(state.unread)
      .filter((id) => Object.keys(changes).some((key) => id.startsWith(`${table}/${key}/`)))
      .map((id) => [id, null]);
    app.condition({
      [table]: edited(state[table], changes),
      unread: edited(state.unread, unread ?? Object.fromEntries(replaced)),
    });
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
    edit,
    update: (changes) => history.amend(show(changes)),
    canUndo: () => history.past.length > 0,
    undo: () => app.canUndo() && history.push(show(conditionsOf(history.past.pop()))),
    subscribe: (listener) => listeners.push(listener),
    onPaint: (paint) => painters.push(paint),
    onHover: (listener) => hoverListeners.push(listener),
    /** New conditions call for a new choice, so they let go of a rule picked by hand. */
    condition: (changes) => step({ ...changes, pinned: null }),
    pin: (member) => step({ pinned: member, front: data.frontOf[member] }),
    hover(member, event) {
      if (member === null && app.hovered === null) return;
      app.hovered = member;
      for (const listener of hoverListeners) listener(member, event);
    },
  };

  addEventListener("hashchange", ({ newURL }) => {
    history.past.push(state);
    show(fromFragment(schema, new URL(newURL).hash));
  });
  systemIsDark.addEventListener("change", render);
  return app;
}

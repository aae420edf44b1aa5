// The way back to earlier conditions: the browser's Back, and Undo for where there is no address.

// Browsers refuse to rewrite the address many times a second.
const ADDRESS_DELAY_MS = 250;
const PAUSE_MS = 350;

/** One drag, or one burst of typing in a field, is one step. */
export function createHistory(fragmentOf) {
  // A notebook's frame has no address of its own.
  const hasAddress = location.protocol !== "about:";
  const past = [];
  let [stepIsOpen, pointerIsDown, lastChange] = [false, false, 0];
  let [timer, unwritten] = [null, null];

  const on = (types, listener) => {
    for (const type of types) addEventListener(type, listener, true);
  };
  on(["pointerdown", "focusin", "popstate"], () => {
    stepIsOpen = false;
  });
  on(["pointerdown", "pointerup", "pointercancel"], ({ type }) => {
    pointerIsDown = type === "pointerdown";
  });
  on(["popstate"], () => {
    unwritten = null;
  });

  function flush() {
    if (unwritten && hasAddress) history.replaceState(null, "", `#${fragmentOf(unwritten)}`);
    unwritten = null;
  }

  function amend(state) {
    unwritten = state;
    clearTimeout(timer);
    timer = setTimeout(flush, ADDRESS_DELAY_MS);
  }

  function push(state) {
    flush();
    if (hasAddress) history.pushState(null, "", `#${fragmentOf(state)}`);
  }

  return {
    past,
    amend,
    push,
    step(before, after) {
      const goesOn = stepIsOpen && (pointerIsDown || performance.now() - lastChange < PAUSE_MS);
      [stepIsOpen, lastChange] = [true, performance.now()];
      if (goesOn) return amend(after);
      past.push(before);
      push(after);
    },
  };
}

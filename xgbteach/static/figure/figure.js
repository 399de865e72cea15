// A figure's controls, and the one lookup from their state to each part's markup.
// A page fills the lookup when it opens. In Jupyter the kernel fills it, through live.js.
//
//   data-control="NAME"   the field of a control
//   data-stop="N"         in it, a button that goes to stop N
//   data-step="N"         in it, a button that goes N stops further
//   data-reset            a button that goes back to the opening state

const PATIENCE = 400; // milliseconds that a picture may lag behind its controls before it fades
const NO_PLAN = { opening: {}, moves: {}, inputs: [] };

// `kernel` is told of each change. Without one, only states in the lookup can be reached.
function operate(root, plan, kernel) {
  const parts = [...root.querySelector(".xt-parts").children];
  const fields = all(root, ".xt-bar [data-control]");
  const lookup = plan.inputs.map(() => new Map());
  const shown = [];
  let fading;
  const closing = new AbortController();
  const key = (i, state) => JSON.stringify(plan.inputs[i].map((name) => state[name]));
  const stopOf = (name) => plan.moves[name].findIndex((move) => move[name] === figure.state[name]);

  const figure = {
    state: plan.opening,
    drawn: plan.opening, // the last state that was shown whole
    heading: null, // the control that moved last, and which way
    live: Boolean(kernel),
    closed: closing.signal,
    close: () => closing.abort(),
    say: (words) => (root.querySelector(".xt-status").textContent = words),
    holds: (state) => lookup.every((known, i) => known.has(key(i, state))),

    // The state after moving one control by some stops, if it has that many.
    after(name, stops) {
      const move = plan.moves[name][stopOf(name) + stops];
      return move && { ...figure.state, ...move };
    },

    learn(i, values, markup) {
      const known = lookup[i];
      known.delete(JSON.stringify(values)); // so that it counts as the newest
      known.set(JSON.stringify(values), markup);
      if (kernel) keepNewest(known, 400);
    },

    set(changes) {
      if (root.matches(".xt-asleep")) return;
      const next = { ...figure.state, ...changes };
      const possible = kernel || figure.holds(next);
      figure.say(possible ? "" : "That needs Python: open this notebook in Jupyter.");
      figure.show(possible ? next : figure.state);
      kernel?.(changes);
    },

    // A part that is not in the lookup shows what is given for it `meanwhile`, or else stays.
    show(state, meanwhile) {
      figure.state = state;
      fields.forEach(showField);
      lookup.forEach((known, i) => {
        const markup = known.get(key(i, state)) ?? meanwhile?.[i] ?? shown[i];
        if (markup === shown[i]) return;
        shown[i] = markup;
        paint(parts[i], markup);
      });
      const whole = figure.holds(state);
      if (whole) figure.drawn = state;
      root.classList.toggle("xt-waiting", !whole);
      if (whole || meanwhile) stopFading();
      if (!whole) fading ??= setTimeout(() => root.classList.add("xt-faded"), PATIENCE);
      root.dispatchEvent(new Event("painted"));
    },
  };

  function stopFading() {
    clearTimeout(fading);
    fading = null;
    root.classList.remove("xt-faded");
  }

  function showField(field) {
    const name = field.dataset.control;
    const stop = stopOf(name);
    const slider = field.querySelector("input");
    if (slider) {
      const words = String(figure.state[name]).replace("-", "−");
      if (slider.valueAsNumber !== stop) slider.value = stop; // setting it costs a layout
      if (slider.ariaValueText !== words) {
        slider.ariaValueText = words;
        field.lastElementChild.textContent = words;
      }
    }
    for (const select of all(field, "select")) select.selectedIndex = stop;
    for (const button of all(field, "[data-stop]"))
      button.setAttribute("aria-pressed", Number(button.dataset.stop) === stop);
  }

  for (const field of fields) {
    const name = field.dataset.control;
    const moveTo = (stop) => {
      const move = plan.moves[name][stop];
      if (!move || stop === stopOf(name)) return;
      figure.heading = [name, Math.sign(stop - stopOf(name))];
      figure.set(move);
    };
    field.addEventListener("input", ({ target }) => moveTo(target.selectedIndex ?? Number(target.value)));
    field.addEventListener("click", ({ target: { dataset } }) => {
      if ("stop" in dataset) moveTo(Number(dataset.stop));
      if ("step" in dataset) moveTo(stopOf(name) + Number(dataset.step));
    });
  }
  root.querySelector("[data-reset]")?.addEventListener("click", () => {
    figure.set(plan.opening);
    root.dispatchEvent(new Event("reset"));
  });
  for (const behave of behaviours) behave(root, figure);
  root.querySelector(".xt-bar")?.removeAttribute("disabled");
  return figure;
}

// In an offline page: every state of each part is packed inside the figure.
export async function thaw(element) {
  const root = element.querySelector(".xt");
  const packed = element.querySelector("script");
  if (!packed) return operate(root, NO_PLAN).show({});
  const bytes = Uint8Array.from(atob(packed.textContent), (c) => c.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const plan = await new Response(stream).json();
  const figure = operate(root, plan);
  plan.parts.forEach((part, i) => {
    for (const [values, pieces] of part) figure.learn(i, values, pieces.map((n) => plan.pieces[n]).join(""));
  });
  figure.show(plan.state);
}

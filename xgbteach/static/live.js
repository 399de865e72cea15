// In Jupyter: the kernel draws the state that is asked for, and its neighbours in its spare time.

const LOOK_AHEAD = [1, 2, 3, 4]; // stops, in the direction that a control last moved
const NO_KERNEL = "No kernel is running this figure. To work it, choose Run → Run All Cells.";

function render({ model, el }) {
  el.innerHTML = model.get("frame");
  const root = el.firstElementChild;
  const plan = model.get("plan");
  const names = Object.keys(plan.moves);
  let inUse = false; // nothing is drawn ahead for a figure that nobody has come near
  let asking = false;

  const figure = operate(root, plan, (state) => {
    model.set("state", state);
    model.save_changes();
    askAhead();
  });

  function neighbours() {
    const [moved, way] = figure.heading ?? [];
    const onward = moved ? LOOK_AHEAD.map((stops) => [moved, way * stops]) : [];
    const around = names.flatMap((name) => [[name, 1], [name, -1]]);
    const steps = [...onward, ...around];
    const states = steps.map((step) => figure.after(...step)).filter((state) => state && !figure.holds(state));
    return [...new Map(states.map((state) => [JSON.stringify(state), state])).values()];
  }

  // Never while a real request waits, a drag is under way, or an earlier batch is being drawn.
  function askAhead() {
    if (!inUse || asking || !model.get("cheap") || !figure.holds(figure.state)) return;
    if (root.matches(".xt-asleep, .xt-dragging")) return;
    const ahead = neighbours();
    asking = ahead.length > 0;
    if (asking) model.send({ ahead });
  }

  const listeners = {
    "change:state": () => figure.show(model.get("state")),
    comm_live_update: () => setTimeout(followKernel),
    "msg:custom": ({ ahead, error }) => {
      if (error) return figure.say(error);
      for (const part of ahead) figure.learn(...part);
      asking = false;
      if (root.matches(".xt-waiting")) figure.show(figure.state);
      if (ahead.length) askAhead();
    },
  };
  plan.inputs.forEach((_, i) => {
    figure.learn(i, ...model.get(`part${i}`));
    listeners[`change:part${i}`] = () => {
      const [values, markup] = model.get(`part${i}`);
      figure.learn(i, values, markup);
      figure.show(figure.state, Object.assign([], { [i]: markup }));
      askAhead();
    };
  });
  for (const [event, listener] of Object.entries(listeners)) model.on(event, listener);
  figure.show(model.get("state"));

  for (const event of ["pointerenter", "focusin"])
    root.addEventListener(event, () => {
      inUse = true;
      askAhead();
    });

  // ipywidgets gives a box this class when its kernel has gone, or was never there.
  function followKernel() {
    const asleep = Boolean(el.closest(".jupyter-widgets-disconnected"));
    if (asleep === root.matches(".xt-asleep")) return;
    root.classList.toggle("xt-asleep", asleep);
    root.querySelector(".xt-bar")?.toggleAttribute("disabled", asleep);
    figure.show(figure.drawn);
    const needsKernel = root.querySelector(".xt-bar, [data-set]");
    figure.say(asleep && needsKernel ? NO_KERNEL : "");
  }
  const watcher = new ResizeObserver(followKernel); // it first fires when the figure joins the page
  watcher.observe(root);

  return () => {
    watcher.disconnect();
    figure.close();
    for (const [event, listener] of Object.entries(listeners)) model.off(event, listener);
  };
}

export default { render };

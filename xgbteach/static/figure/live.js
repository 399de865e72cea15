// In Jupyter: the kernel draws the state that is asked for, and its neighbours in its spare time.

const LOOK_AHEAD = [1, 2, 3, 4]; // stops, in the direction that a control last moved
const LINKS_AHEAD = [0, 1, -1, 2, -2, 3, -3];
const NO_KERNEL = "No kernel is running this figure. To work it, choose Run → Run All Cells.";
// A plain Jupyter server holds a reply back until its last message is acknowledged. TCP starts to delay
// that by 40 ms once a page sends soon after it receives. So a further request for spare states
// waits, and in a drag a second request may leave early, which carries the acknowledgement.
const PAUSE = 250; // milliseconds
const IN_FLIGHT = 2;
const AFTER_FRAME = 20; // milliseconds in which the browser finishes drawing it

function render({ model, el }) {
  el.innerHTML = model.get("frame");
  const root = el.firstElementChild;
  const plan = model.get("plan");
  let unanswered = 0;
  let counted = model.get("answers");
  let unsent = null; // the changes that the kernel has not been told of
  let inUse = false; // nothing is drawn ahead for a figure that nobody has come near
  let asking = false;
  let link = null; // the one that was last under the pointer, or had the focus
  let pause;
  const queued = []; // a drag's answers, which wait for their frames

  const figure = operate(root, plan, (changes) => {
    unsent = { ...unsent, ...changes };
    // A message sets Jupyter to work, so one that the picture does not wait for follows the frame.
    if (figure.holds(figure.state)) requestAnimationFrame(() => setTimeout(tell, AFTER_FRAME));
    else tell();
  });

  figure.notebook = model.widget_manager?.context; // JupyterLab's open document

  function tell() {
    if (!unsent || unanswered >= IN_FLIGHT) return;
    model.send({ state: unsent });
    unsent = null;
    unanswered++;
    askAhead(onward); // the other controls' neighbours wait for a pause
  }

  // Where that link leads, and the links next to it, nearest first.
  function linkedStates() {
    const links = all(root, "[data-set]");
    const at = links.indexOf(link);
    const near = at < 0 ? [] : LINKS_AHEAD.map((offset) => links[at + offset]).filter(Boolean);
    return near.map(({ dataset }) => ({ ...figure.state, ...JSON.parse(dataset.set) }));
  }

  function onward() {
    const [moved, way] = figure.heading ?? [];
    const further = moved ? LOOK_AHEAD.map((stops) => figure.after(moved, way * stops)) : [];
    return [...linkedStates(), ...further];
  }

  function neighbours() {
    const around = Object.keys(plan.moves).flatMap((name) => [figure.after(name, 1), figure.after(name, -1)]);
    return [...onward(), ...around];
  }

  // Never while a real request is still to be sent, a drag is under way, or an earlier batch is being drawn.
  function askAhead(likely = neighbours) {
    if (!inUse || asking || unsent) return;
    if (root.matches(".xt-asleep, .xt-dragging")) return;
    const lacking = likely().filter((state) => state && !figure.holds(state));
    const ahead = [...new Map(lacking.map((state) => [JSON.stringify(state), state])).values()];
    asking = ahead.length > 0;
    if (asking) model.send({ ahead });
  }

  // Once it has answered every request, the kernel's state is the true one.
  function follow() {
    if (!unanswered && !unsent && !queued.length) figure.show(model.get("state"));
  }

  // In a drag, answers often come in pairs. Each gets a frame, so that the point moves evenly.
  function queue(i, markup) {
    prepare(markup);
    if (queued.push({ [i]: markup }) === 1) requestAnimationFrame(showQueued);
    if (queued.length > IN_FLIGHT) queued.shift();
  }

  function showQueued() {
    figure.show(figure.state, queued.shift());
    if (queued.length) requestAnimationFrame(showQueued);
    follow();
  }

  function askAheadSoon() {
    clearTimeout(pause);
    pause = setTimeout(askAhead, PAUSE);
  }

  function answered() {
    const answers = model.get("answers");
    unanswered = Math.max(0, unanswered - (answers - counted)); // another view may have asked too
    counted = answers;
    tell();
    follow();
    askAheadSoon();
  }

  function hear({ ahead, error }) {
    if (error !== undefined) return figure.say(error);
    asking = false;
    for (const [i, values, markup] of ahead) {
      figure.learn(i, values, markup);
      prepare(markup);
    }
    if (root.matches(".xt-waiting")) figure.show(figure.state);
    if (ahead.length) askAheadSoon(); // or else what is left cannot be drawn
  }

  // ipywidgets gives a box a class when its kernel was restarted, or was never there. Only the
  // session knows of one that was shut down, has crashed, or is out of reach.
  const session = figure.notebook?.sessionContext;
  const kernelId = session?.session?.kernel?.id;
  const signals = session ? [session.kernelChanged, session.statusChanged, session.connectionStatusChanged] : [];
  let crashed = false;
  function followKernel() {
    const kernel = session?.session?.kernel;
    crashed ||= ["autorestarting", "dead"].includes(kernel?.status);
    const gone = session && (crashed || kernel?.id !== kernelId || kernel?.connectionStatus !== "connected");
    const asleep = Boolean(gone || el.closest(".jupyter-widgets-disconnected"));
    if (asleep === root.matches(".xt-asleep")) return;
    root.classList.toggle("xt-asleep", asleep);
    root.querySelector(".xt-bar")?.toggleAttribute("disabled", asleep);
    figure.show(figure.drawn);
    const needsKernel = root.querySelector(".xt-bar, [data-set]");
    figure.say(asleep && needsKernel ? NO_KERNEL : "");
  }
  let output; // in JupyterLab, where the still is the next one
  // This first fires when the figure joins the page.
  const watcher = new ResizeObserver(() => {
    output = el.closest(".jp-OutputArea-child");
    output?.classList.add("xt-shown");
    followKernel();
  });
  watcher.observe(root);
  for (const signal of signals) signal.connect(followKernel);

  const listeners = {
    // These two wait until the other traits of the same message have been heard.
    "change:state": () => queueMicrotask(follow),
    "change:answers": () => queueMicrotask(answered),
    "msg:custom": hear,
    comm_live_update: () => setTimeout(followKernel),
  };
  plan.inputs.forEach((_, i) => {
    figure.learn(i, ...model.get(`part${i}`));
    listeners[`change:part${i}`] = () => {
      const [values, markup] = model.get(`part${i}`);
      figure.learn(i, values, markup);
      if (root.matches(".xt-dragging")) queue(i, markup);
      else figure.show(figure.state, { [i]: markup });
    };
  });
  for (const [event, listener] of Object.entries(listeners)) model.on(event, listener);
  follow();

  for (const event of ["pointerover", "focusin"])
    root.addEventListener(event, ({ target }) => {
      const [wasInUse, before] = [inUse, link];
      inUse = true;
      link = target.closest("[data-set]") ?? link;
      if (!wasInUse || link !== before) askAhead();
    });

  return () => {
    watcher.disconnect();
    output?.classList.remove("xt-shown");
    for (const signal of signals) signal.disconnect(followKernel);
    figure.close();
    for (const [event, listener] of Object.entries(listeners)) model.off(event, listener);
  };
}

export default { render };

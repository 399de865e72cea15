// Moving a point, by the pointer or the arrow keys. A whole gesture is one edit.
// Until the pointer lets go, the kernel draws `only` the working that is on show.
//
//   data-axes="[x, y]"   a plot whose points move, as `_moves` in scatter.py describes its axes
//   data-drag            one of its points
//   data-row="N"         marked together with the others of its row, under the pointer

const ARROWS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowDown: [1, -1], ArrowUp: [1, 1] };
const DRAG_NEEDS_PYTHON = "Moving a point trains XGBoost again, which needs Python: open this notebook in Jupyter.";
const REACH = 18; // pixels of the plot, from a press to the point that it takes
const WAVER = 4; // a hand that strays less along an axis does not change its column

// The allowed value that is nearest to `value`. A blank is null.
function onAxis({ values: [low, high], step, blankBelow }, value) {
  if (blankBelow !== null && value < blankBelow) return null;
  const steps = Math.min(Math.max(Math.round(value / step), Math.ceil(low / step)), Math.floor(high / step));
  return Number((steps * step).toPrecision(14));
}

function valueAt({ values: [low, high], pixels: [first, last] }, pixel) {
  return low + ((pixel - first) / (last - first)) * (high - low);
}

// One press of an arrow key away from `value`.
function nudged(axis, value, way) {
  const [low, high] = axis.values;
  if (value === null) return way > 0 ? onAxis(axis, low) : null;
  return onAxis(axis, value + way * Math.max(axis.step, (high - low) / 25));
}

function inPlot(event, toPlot) {
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(toPlot);
  return [x, y];
}

function placeOf(point) {
  const { e, f } = point.transform.baseVal.getItem(0).matrix;
  return [e, f];
}

function nearestPoint(event) {
  const plot = event.target.closest("[data-axes]");
  if (!plot) return null;
  const [x, y] = inPlot(event, plot.getScreenCTM().inverse());
  const away = (point) => Math.hypot(placeOf(point)[0] - x, placeOf(point)[1] - y);
  const nearest = all(plot, "[data-drag]").reduce((best, point) => (away(point) < away(best) ? point : best));
  return away(nearest) <= REACH ? nearest : null;
}

// One edit in the making: the values that a point has been given since it was taken up.
function moveOf(point, figure) {
  const row = Number(point.dataset.row);
  const axes = JSON.parse(point.closest("svg").dataset.axes);
  const before = figure.state.edits;
  const changed = new Map();
  return {
    point,
    axes,
    changed,
    valueOn({ column, unedited }) {
      const cells = figure.state.edits.flatMap(([at, own]) => (at === row ? own : []));
      const after = (old, [at, value]) => (at !== column ? old : value === "flip" ? 1 - old : value);
      return cells.reduce(after, unedited[row]);
    },
    send(more) {
      const edits = [...before, [row, [...changed]]];
      if (changed.size && JSON.stringify(edits) !== JSON.stringify(figure.state.edits)) figure.set({ edits, ...more });
    },
  };
}

behaviours.push((root, figure) => {
  let drag = null; // by the pointer: the move, where point and pointer began, and the way into the plot
  let nudge = null; // by the arrow keys: the move
  let near;

  root.addEventListener("pointerdown", (event) => {
    nudge = null;
    const point = event.button === 0 && nearestPoint(event);
    if (!point) return;
    if (!figure.live) return figure.say(DRAG_NEEDS_PYTHON);
    event.preventDefault();
    const toPlot = point.closest("svg").getScreenCTM().inverse();
    drag = { move: moveOf(point, figure), place: placeOf(point), from: inPlot(event, toPlot), toPlot };
    drag.only = root.querySelector("[data-when]:not([hidden])").dataset.when;
    root.setPointerCapture(event.pointerId);
    root.classList.add("xt-dragging");
  });
  root.addEventListener("pointermove", (event) => {
    if (!drag) return markRow(nearestPoint(event) ?? event.target.closest("tr[data-row]"));
    const { move, place, from, toPlot } = drag;
    inPlot(event, toPlot).forEach((pixel, i) => {
      const [axis, moved] = [move.axes[i], pixel - from[i]];
      if (move.changed.has(axis.column) || Math.abs(moved) >= WAVER)
        move.changed.set(axis.column, onAxis(axis, valueAt(axis, place[i] + moved)));
    });
    move.send({ only: drag.only });
  });
  for (const end of ["pointerup", "pointercancel"])
    root.addEventListener(end, () => {
      drag = null;
      root.classList.remove("xt-dragging");
      if (typeof figure.state.only === "string") figure.set({ only: null });
    });

  root.addEventListener("keydown", (event) => {
    if (!event.target.matches("[data-drag]") || !(event.key in ARROWS)) return;
    event.preventDefault();
    if (!figure.live) return figure.say(DRAG_NEEDS_PYTHON);
    if (nudge?.point !== event.target) nudge = moveOf(event.target, figure);
    const [i, way] = ARROWS[event.key];
    const axis = nudge.axes[i];
    nudge.changed.set(axis.column, nudged(axis, nudge.valueOn(axis), way));
    nudge.send();
  });
  root.addEventListener("focusout", () => {
    nudge = null;
  });

  function markRow(one) {
    if (near === one?.dataset.row) return;
    near = one?.dataset.row;
    for (const el of all(root, "[data-row]")) el.classList.toggle("xt-near", el.dataset.row === near);
  }
  root.addEventListener("pointerleave", () => markRow());
});

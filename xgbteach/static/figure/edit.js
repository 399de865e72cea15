// "What if?": typing a label, and moving a point. Each adds to the `edits` of the state.
// An edit is [row, [[column, value], …]], and a whole drag is one edit.
//
//   data-type="[row, column]"   a box for a number
//   data-drag="[x, y]"          a point that moves along the data-axes of its plot
//   data-row="N"                marked together with the others of its row, under the pointer

const ARROWS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowDown: [1, -1], ArrowUp: [1, 1] };
const DRAG_NEEDS_PYTHON = "Moving a point trains XGBoost again, which needs Python: open this notebook in Jupyter.";

// The allowed value that is nearest to `value`.
function onAxis({ values: [low, high], step }, value) {
  const steps = Math.min(Math.max(Math.round(value / step), Math.ceil(low / step)), Math.floor(high / step));
  return Number((steps * step).toPrecision(14));
}

function valueAt({ values: [low, high], pixels: [first, last] }, pixel) {
  return low + ((pixel - first) / (last - first)) * (high - low);
}

function inPlot(event, toPlot) {
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(toPlot);
  return [x, y];
}

// One edit in the making: the values that a point has been given since it was taken up.
function moveOf(point, figure) {
  const axes = JSON.parse(point.closest("svg").dataset.axes);
  const at = JSON.parse(point.dataset.drag);
  const row = Number(point.dataset.row);
  const before = figure.state.edits;
  const changed = {};
  return {
    point,
    axes,
    at,
    hasChanged: (axis) => axes[axis].column in changed,
    put(axis, value) {
      at[axis] = onAxis(axes[axis], value);
      changed[axes[axis].column] = at[axis];
    },
    send() {
      const cells = Object.entries(changed).map(([column, value]) => [Number(column), value]);
      const edits = [...before, [row, cells]];
      if (cells.length && JSON.stringify(edits) !== JSON.stringify(figure.state.edits)) figure.set({ edits });
    },
  };
}

behaviours.push((root, figure) => {
  let drag = null; // by the pointer: the move, where it began, and how to get from screen to plot
  let nudge = null; // by the arrow keys: the move

  root.addEventListener("pointerdown", (event) => {
    nudge = null;
    const point = event.target.closest("[data-drag]");
    if (!point) return;
    if (!figure.live) return figure.say(DRAG_NEEDS_PYTHON);
    event.preventDefault();
    const toPlot = point.closest("svg").getScreenCTM().inverse();
    drag = { move: moveOf(point, figure), from: inPlot(event, toPlot), toPlot };
    root.setPointerCapture(event.pointerId);
    root.classList.add("xt-dragging");
  });
  root.addEventListener("pointermove", (event) => {
    if (!drag) return markRow(event.target.closest("[data-row]")?.dataset.row);
    const { move, from, toPlot } = drag;
    inPlot(event, toPlot).forEach((pixel, axis) => {
      // A hand that wavers does not change the other column.
      if (move.hasChanged(axis) || Math.abs(pixel - from[axis]) >= 4) move.put(axis, valueAt(move.axes[axis], pixel));
    });
    move.send();
  });
  root.addEventListener("lostpointercapture", ({ target }) => {
    if (target !== root) return;
    drag = null;
    root.classList.remove("xt-dragging");
  });

  root.addEventListener("keydown", (event) => {
    if (!event.target.matches("[data-drag]") || !(event.key in ARROWS)) return;
    event.preventDefault();
    if (!figure.live) return figure.say(DRAG_NEEDS_PYTHON);
    if (nudge?.point !== event.target) nudge = moveOf(event.target, figure);
    const [axis, way] = ARROWS[event.key];
    const { values: [low, high], step } = nudge.axes[axis];
    nudge.put(axis, nudge.at[axis] + way * Math.max(step, (high - low) / 25));
    nudge.send();
  });
  root.addEventListener("focusout", () => (nudge = null));

  root.addEventListener("change", ({ target }) => {
    if (!target.matches("[data-type]")) return;
    const [row, column] = JSON.parse(target.dataset.type);
    if (!target.checkValidity()) {
      target.value = target.defaultValue;
      return figure.say("Type a number, such as 250 or 0.5.");
    }
    figure.set({ edits: [...figure.state.edits, [row, [[column, target.valueAsNumber]]]] });
  });

  function markRow(row) {
    for (const el of all(root, "[data-row]")) el.classList.toggle("xt-near", el.dataset.row === row);
  }
  root.addEventListener("pointerleave", () => markRow());
});

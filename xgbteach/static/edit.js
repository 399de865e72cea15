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

behaviours.push((root, figure) => {
  let move = null; // the point being moved: its row, the edits before, and its new values

  function begin(point) {
    if (!figure.live) return figure.say(DRAG_NEEDS_PYTHON);
    const axes = JSON.parse(point.closest("svg").dataset.axes);
    const at = JSON.parse(point.dataset.drag);
    move = { point, axes, at, row: Number(point.dataset.row), before: figure.state.edits, changed: {} };
  }

  function put(axis, value) {
    move.at[axis] = onAxis(move.axes[axis], value);
    move.changed[move.axes[axis].column] = move.at[axis];
  }

  function send() {
    const cells = Object.entries(move.changed).map(([column, value]) => [Number(column), value]);
    const edits = [...move.before, [move.row, cells]];
    if (cells.length && JSON.stringify(edits) !== JSON.stringify(figure.state.edits)) figure.set({ edits });
  }

  function inPlot(event) {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(move.toPlot);
    return [x, y];
  }

  root.addEventListener("pointerdown", (event) => {
    const point = event.target.closest("[data-drag]");
    move = null;
    if (!point) return;
    begin(point);
    if (!move) return;
    event.preventDefault();
    move.toPlot = point.closest("svg").getScreenCTM().inverse();
    move.from = inPlot(event);
    root.setPointerCapture(event.pointerId);
    root.classList.add("xt-dragging");
  });
  root.addEventListener("pointermove", (event) => {
    if (!move?.from) return markRow(event.target.closest("[data-row]")?.dataset.row);
    inPlot(event).forEach((pixel, axis) => {
      const { column, values, pixels } = move.axes[axis];
      // A hand that wavers does not change the other column.
      if (!(column in move.changed) && Math.abs(pixel - move.from[axis]) < 4) return;
      put(axis, values[0] + ((pixel - pixels[0]) / (pixels[1] - pixels[0])) * (values[1] - values[0]));
    });
    send();
  });
  root.addEventListener("lostpointercapture", ({ target }) => {
    if (target !== root) return;
    move = null;
    root.classList.remove("xt-dragging");
  });

  root.addEventListener("keydown", (event) => {
    if (!event.target.matches("[data-drag]") || !(event.key in ARROWS)) return;
    event.preventDefault();
    if (move?.point !== event.target) begin(event.target);
    if (!move) return;
    const [axis, way] = ARROWS[event.key];
    const { values, step } = move.axes[axis];
    put(axis, move.at[axis] + way * Math.max(step, (values[1] - values[0]) / 25));
    send();
  });
  root.addEventListener("focusout", () => {
    if (!move?.from) move = null;
  });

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

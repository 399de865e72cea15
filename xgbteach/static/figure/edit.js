// "What if?": flipping a label, typing one, and Undo. Each acts on the newest `edits` of the state,
// and never on those of the last paint, so none is lost while the kernel is behind.
// An edit is [row, [[column, value], …]], as in what_if.py.
//
//   data-edit="[row, …]"        a button that makes this edit
//   data-type="[row, column]"   a box for a number
//   data-undo                   a button that takes the last edit back

function addEdit(figure, edit) {
  figure.set({ edits: [...figure.state.edits, edit] });
}

// The number in a box or, if there is none, the words that say why.
function typedIn(box) {
  const found = [...new Set(readings(box.value, 0.01))];
  if (found.length > 1) return `${box.value} could be ${found.join(" or ")}: type one of those.`;
  if (found.length === 0) return "Type a number, such as 250 or 0.5.";
  return Math.abs(found[0]) <= Number(box.max) ? found[0] : `${box.value} is too large for XGBoost.`;
}

behaviours.push((root, figure) => {
  const undo = root.querySelector("[data-undo]");
  if (!undo) return;
  let typing = null; // the box whose text has not been taken yet

  function take() {
    const box = typing;
    if (!box) return;
    typing = null;
    const [row, column] = JSON.parse(box.dataset.type);
    const value = typedIn(box);
    if (typeof value === "number") return addEdit(figure, [row, [[column, value]]]);
    showValue(box);
    figure.say(value);
  }

  function showValue(box) {
    if (box === typing || box.value === box.defaultValue) return;
    box.value = box.defaultValue;
    if (box === document.activeElement) box.select();
  }

  root.addEventListener("input", ({ target }) => {
    if (target.matches("[data-type]")) typing = target;
  });
  root.addEventListener("focusout", take);
  root.addEventListener("pointerdown", ({ target }) => target !== typing && take(), { capture: true });
  root.addEventListener("keydown", ({ key }) => key === "Enter" && take());
  root.addEventListener("click", ({ target }) => {
    const edit = target.closest("[data-edit]")?.dataset.edit;
    if (edit) addEdit(figure, JSON.parse(edit));
    if (target === undo) figure.set({ edits: figure.state.edits.slice(0, -1) });
  });
  root.addEventListener("painted", () => {
    undo.ariaDisabled = figure.state.edits.length === 0;
    if (figure.holds(figure.state)) all(root, "[data-type]").forEach(showValue);
  });
});

// explore.
//
//   data-marks="A"   within it, the button whose link has the figure's A is lit
//   data-tree        a box for the number of a tree

behaviours.push((root, figure) => {
  let treeWasOpen = false;
  let pressed = false;

  root.addEventListener("painted", () => {
    for (const group of all(root, "[data-marks]")) markCurrent(group, figure.state);
    for (const lit of all(root, ".xt-ranking [aria-pressed=true]")) bringIntoList(lit);
    // The scores and the whole tree take turns, so the focus has to cross over.
    const tree = root.querySelector(".xt-whole");
    if (treeWasOpen === Boolean(tree)) return;
    if (pressed) root.querySelector(tree ? ".xt-whole button" : ".xt-picked button")?.focus();
    pressed = false;
    treeWasOpen = Boolean(tree);
  });
  root.addEventListener(
    "click",
    ({ target }) => {
      pressed = target.matches(".xt-head button");
      // A closed trace takes its button away, so the focus goes back to its bar.
      if (target.matches(".xt-close")) root.querySelector(".xt-ranking [aria-pressed=true]")?.focus();
    },
    true,
  );
  root.addEventListener("change", goToTree);
  root.addEventListener("keydown", (event) => event.key === "Enter" && goToTree(event));

  function goToTree({ target }) {
    if (target.matches("[data-tree]") && target.value)
      figure.set({ tree: Math.round(target.value), top: 0, node: 0 });
  }
});

function markCurrent(group, state) {
  const name = group.dataset.marks;
  for (const button of all(group, "[data-set]")) {
    const current = JSON.parse(button.dataset.set)[name] === state[name];
    if (button.ariaPressed !== String(current)) button.ariaPressed = current;
    if (button.matches(".xt-node")) button.classList.toggle("xt-marked", current);
  }
}

// Unlike scrollIntoView, this never moves the page.
function bringIntoList(row) {
  const list = row.parentElement;
  const [own, frame] = [row, list].map((each) => each.getBoundingClientRect());
  list.scrollTop += Math.min(own.top - frame.top, Math.max(0, own.bottom - frame.bottom));
}

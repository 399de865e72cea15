// explore.
//
//   data-marks="A B"     within it, the button whose link has the figure's A and B is lit
//   data-sort            a heading that sorts its table by the data-value of each cell
//   data-tree            a box for the number of a tree
//   data-colours="…"     the colours for a table's data-feature rows to share after a sort

behaviours.push((root, figure) => {
  let treeWasOpen = false;
  let pressed = false;

  root.addEventListener("painted", () => {
    for (const group of all(root, "[data-marks]")) markCurrent(group, figure.state);
    shareColours(root);
    // The scores and the whole tree take turns, so the focus has to cross over.
    const tree = root.querySelector(".xt-whole");
    if (treeWasOpen === Boolean(tree)) return;
    if (pressed) root.querySelector(tree ? ".xt-whole button" : ".xt-picked button")?.focus();
    pressed = false;
    treeWasOpen = Boolean(tree);
  });
  root.addEventListener("click", ({ target }) => (pressed = target.matches(".xt-head button")), true);
  root.addEventListener("change", goToTree);
  root.addEventListener("keydown", (event) => event.key === "Enter" && goToTree(event));
  root.addEventListener("click", ({ target }) => {
    if (!target.closest("[data-sort]")) return;
    sortBy(target.closest("th"));
    shareColours(root);
  });

  function goToTree({ target }) {
    if (target.matches("[data-tree]") && target.value)
      figure.set({ tree: Math.round(target.value), top: 0, node: 0 });
  }
});

function markCurrent(group, state) {
  const names = group.dataset.marks.split(" ");
  for (const button of all(group, "[data-set]")) {
    const link = JSON.parse(button.dataset.set);
    const current = names.every((name) => link[name] === state[name]);
    button.setAttribute("aria-pressed", current);
    if (button.matches(".xt-node")) button.classList.toggle("xt-marked", current);
  }
}

function sortBy(heading) {
  const sign = heading.ariaSort === "descending" ? -1 : 1;
  for (const cell of heading.parentElement.cells) cell.ariaSort = null;
  heading.ariaSort = sign > 0 ? "descending" : "ascending";
  const body = heading.closest("table").tBodies[0];
  const value = (row) => Number(row.cells[heading.cellIndex].dataset.value);
  body.append(...[...body.rows].sort((a, b) => sign * (value(b) - value(a))));
  heading.closest(".xt-long").scrollTop = 0;
}

// After a sort, a feature keeps its colour unless a row just above it has the same.
function shareColours(root) {
  const list = root.querySelector(".xt-long:has([aria-sort])");
  if (!list) return;
  const colours = list.dataset.colours.split(" ");
  const panels = all(root, ".xt-overview, .xt-sources, .xt-picked");
  let above = [];
  for (const row of all(list, "[data-feature]")) {
    const name = `--f${row.dataset.feature}`;
    const own = panels[0].style.getPropertyValue(name);
    const colour = [own, ...colours].find((each) => !above.includes(each));
    if (colour !== own) panels[0].style.setProperty(name, colour);
    for (const panel of panels.slice(1))
      if (panel.style.getPropertyValue(name)) panel.style.setProperty(name, colour);
    above = [...above, colour].slice(1 - colours.length);
  }
}

// explore: a heading with data-sort sorts its table by the data-value of each cell.

behaviours.push((root) =>
  root.addEventListener("click", ({ target }) => {
    if (target.closest("[data-sort]")) sort(target.closest("th"));
    if (target.closest("[data-away]")) root.lastElementChild.lastElementChild.scrollIntoView({ block: "nearest" });
  }),
);

function sort(heading) {
  const sign = heading.ariaSort === "descending" ? -1 : 1;
  for (const cell of heading.parentElement.cells) cell.ariaSort = null;
  heading.ariaSort = sign > 0 ? "descending" : "ascending";
  const body = heading.closest("table").tBodies[0];
  const value = (row) => Number(row.cells[heading.cellIndex].dataset.value);
  body.append(...[...body.rows].sort((a, b) => sign * (value(b) - value(a))));
}

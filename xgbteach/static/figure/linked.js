// The frame of the lab, regularise and boosting: what changed is marked, and what matters is in view.

const FLASH = [{ backgroundColor: "#ffd21f99", offset: 0 }];
const HELD = { delay: 500, duration: 200, fill: "backwards" }; // a mark that holds still costs no frames
const HURRY = 500; // milliseconds: changes that come faster, as along a slider, neither flash nor glide
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

behaviours.push((root) => {
  const seen = new WeakMap(); // each number's last text, and each tree's last width
  const marks = [];
  let lastChange = -HURRY;

  function hasChanged(element, now) {
    const before = seen.get(element);
    seen.set(element, now);
    return before !== undefined && before !== now;
  }

  function markChanges() {
    const changed = all(root, ".xt-five b").filter((number) => hasChanged(number, number.textContent));
    if (!changed.length) return;
    const hurried = performance.now() - lastChange < HURRY || root.matches(".xt-dragging");
    lastChange = performance.now();
    root.classList.toggle("xt-hurried", hurried);
    for (const mark of marks.splice(0)) mark.cancel();
    if (stillness.matches || hurried) return;
    marks.push(...changed.map((number) => number.parentElement.animate(FLASH, HELD)));
  }

  // Where the rows do not all fit, a picked node shows only its own.
  function siftRows() {
    const rows = root.querySelector(".xt-pinned");
    if (!rows) return;
    root.classList.remove("xt-sifting");
    root.classList.toggle("xt-sifting", rows.scrollHeight > rows.clientHeight + 1);
  }

  // A tree that has to scroll opens on its root.
  function showRoot() {
    const tree = root.querySelector(".xt-canvas .xt-tree");
    if (!tree || seen.get(tree) === tree.viewBox.baseVal.width) return;
    seen.set(tree, tree.viewBox.baseVal.width);
    requestAnimationFrame(() => {
      const canvas = tree.parentElement;
      const share = placeOf(tree.querySelector(".xt-node"))[0] / seen.get(tree);
      canvas.scrollLeft = share * canvas.scrollWidth - canvas.clientWidth / 2;
    });
  }

  root.addEventListener("painted", markChanges);
  root.addEventListener("painted", showRoot);
  root.addEventListener("picked", () => {
    siftRows();
    const strip = root.querySelector(".xt-picking .xt-linked > .xt-working");
    strip?.scrollIntoView({ block: "nearest", behavior: stillness.matches ? "auto" : "smooth" });
  });
  root.addEventListener("input", ({ target }) => {
    if (target.closest(".xt-tabs")) {
      root.classList.toggle("xt-plotting", target.value === "plot");
      siftRows();
    }
    if (target.closest("[data-control=plot]")) root.querySelector(".xt-tabs [value=plot]")?.click();
  });
});

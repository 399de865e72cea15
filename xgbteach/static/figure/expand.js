// Expand: the figure fills the window, with everything in it enlarged alike.

const EXPANDED_MARGIN = 8; // pixels, before the enlarging

behaviours.push((root, figure) => {
  const button = root.querySelector("[data-expand]");
  if (!button) return;
  let usual = null; // its size in the page

  function fit() {
    if (!usual) return;
    const room = (side) => side + 2 * EXPANDED_MARGIN;
    const times = Math.max(1, Math.min(innerWidth / room(usual.width), innerHeight / room(usual.height)));
    root.style.setProperty("--times", times);
    root.style.setProperty("--margin", `${EXPANDED_MARGIN}px`);
  }

  // A popover lies over the whole window, whatever the notebook around it clips.
  function toggle() {
    usual = usual ? null : root.getBoundingClientRect();
    root.parentElement.style.minHeight = usual ? `${usual.height}px` : "";
    root.popover = usual ? "manual" : null;
    button.textContent = usual ? "Close" : "Expand";
    fit();
    if (usual) root.showPopover();
    button.focus({ preventScroll: true });
  }

  button.addEventListener("click", toggle);
  addEventListener("resize", fit, { signal: figure.closed });
  addEventListener("keydown", ({ key }) => usual && key === "Escape" && toggle(), {
    capture: true,
    signal: figure.closed,
  });
});

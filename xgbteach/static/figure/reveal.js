// Answers that wait for the learner. figures/reveal.py makes the markup.
//
//   data-answer="A B"    hidden until the key A or B has been reached
//   data-reached="A B"   this state of the figure reaches both keys
//   data-reveal          a button that reaches every answer of this state

behaviours.push((root) => {
  const reached = new Set();
  const keysOf = (list) => list.split(" ").filter(Boolean);

  function reach(selector, name) {
    for (const el of all(root, selector))
      for (const key of keysOf(el.dataset[name])) reached.add(key);
  }

  function show() {
    if (!root.matches(".xt-waiting")) reach("[data-reached]", "reached"); // not a state that is leaving
    for (const el of all(root, "[data-answer]"))
      el.classList.toggle("xt-found", keysOf(el.dataset.answer).some((key) => reached.has(key)));
    const waiting = root.querySelector("[data-answer]:not(.xt-found)");
    for (const button of all(root, "[data-reveal]")) button.ariaDisabled = String(!waiting);
  }

  root.addEventListener("painted", show);
  root.addEventListener("reset", () => {
    reached.clear();
    show();
  });
  root.addEventListener("click", ({ target }) => {
    if (!target.matches("[data-reveal]")) return;
    reach("[data-answer]", "answer");
    show();
  });
});

// The walkthrough: buttons with data-deck, and keys.

behaviours.push((root) => {
  root.addEventListener("click", ({ target }) => {
    const button = target.closest("[data-deck]");
    if (button) present(button.closest(".xt-deck"), button.dataset.deck);
  });
  root.addEventListener("keydown", (event) => {
    const deck = event.target.closest(".xt-deck");
    if (!deck || !(event.key in REMOTE)) return;
    present(deck, REMOTE[event.key]);
    event.preventDefault();
    event.stopPropagation();
  });
});

const REMOTE = {
  ArrowRight: "next", ArrowDown: "next", PageDown: "next",
  ArrowLeft: "back", ArrowUp: "back", PageUp: "back",
  Home: "first", End: "last", n: "notes", f: "full",
};

function present(deck, move) {
  if (move === "full") {
    if (document.fullscreenElement) document.exitFullscreen();
    else deck.requestFullscreen();
    deck.focus({ preventScroll: true });
  } else if (move === "notes") {
    const shown = deck.classList.toggle("xt-with-notes");
    deck.querySelector("[data-deck=notes]")?.setAttribute("aria-pressed", shown);
  } else {
    const slides = all(deck, ".xt-slide");
    const now = slides.findIndex((slide) => !slide.hidden);
    const to = { next: now + 1, back: now - 1, first: 0, last: slides.length - 1 }[move];
    if (slides[to]) slides.forEach((slide, i) => (slide.hidden = i !== to));
  }
}

// The walkthrough: buttons with data-deck, and keys.

const DECK_KEYS = {
  arrowright: "next", arrowdown: "next", pagedown: "next", " ": "next", enter: "next",
  arrowleft: "back", arrowup: "back", pageup: "back", backspace: "back",
  home: "first", end: "last", n: "notes", f: "full", escape: "close",
  b: "blank", ".": "blank", // what a clicker sends to make the screen dark
};

behaviours.push((root, figure) => {
  root.addEventListener("painted", () => {
    const deck = root.querySelector(".xt-deck[data-fill-page]");
    if (!deck || figure.live) return;
    deck.classList.add("xt-filling");
    deck.focus({ preventScroll: true });
  }, { once: true });

  root.addEventListener("click", ({ target, detail: clicks }) => {
    const deck = target.closest(".xt-deck");
    if (!deck) return;
    deck.classList.remove("xt-blank");
    const button = target.closest("[data-deck]");
    if (button) present(deck, button.dataset.deck);
    // After a click with the mouse, Space goes on, and does not press that button again.
    if (clicks) deck.focus({ preventScroll: true });
  });

  // Jupyter listens on the document, so a key that is stopped at the window never reaches it.
  window.addEventListener("keydown", (event) => {
    const { target, shiftKey, ctrlKey, metaKey, altKey } = event;
    const deck = root.querySelector(".xt-deck");
    if (!deck || !(deck.contains(target) || deck.matches(".xt-filling"))) return;
    event.stopPropagation();
    const key = event.key.toLowerCase();
    const pressesButton = target.matches("button, a") && (key === " " || key === "enter");
    if (ctrlKey || metaKey || altKey || pressesButton || !(key in DECK_KEYS)) return;
    event.preventDefault();
    present(deck, shiftKey && key === " " ? "back" : DECK_KEYS[key]);
  }, { capture: true, signal: figure.closed });
});

function present(deck, move) {
  if (move === "blank" || deck.matches(".xt-blank")) {
    deck.classList.toggle("xt-blank");
  } else if (move === "close") {
    deck.classList.remove("xt-filling");
  } else if (move === "full") {
    if (document.fullscreenElement) document.exitFullscreen();
    else if (document.fullscreenEnabled) deck.requestFullscreen();
    else deck.classList.toggle("xt-filling"); // as in a frame, or on a phone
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

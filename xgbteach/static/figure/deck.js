// The walkthrough: buttons with data-deck, and keys.

const DECK_KEYS = {
  arrowright: "next", arrowdown: "next", pagedown: "next", " ": "next", enter: "next",
  arrowleft: "back", arrowup: "back", pageup: "back", backspace: "back",
  home: "first", end: "last", n: "notes", f: "full", escape: "close",
  b: "blank", ".": "blank", // what a clicker sends to make the screen dark
};

const [SMALLEST_FIT, TIGHT_FIT] = [0.4, 0.7]; // of the usual type size; under the second, words break

behaviours.push((root, figure) => {
  root.addEventListener("painted", () => {
    const deck = root.querySelector(".xt-deck");
    if (!deck) return;
    const watcher = new ResizeObserver(() => fitStep(shownSlide(deck).parentElement));
    watcher.observe(deck);
    figure.closed.addEventListener("abort", () => watcher.disconnect());
    window.addEventListener("beforeprint", () => all(deck, ".xt-step").forEach(fitStep), { signal: figure.closed });
    if (figure.live) return;

    // The tab's history keeps the slide through a reload.
    const name = `slide of deck ${all(document, ".xt").indexOf(root)}`;
    turnTo(deck, history.state?.[name] ?? 0);
    deck.addEventListener("turned", ({ detail }) => history.replaceState({ ...history.state, [name]: detail }, ""));
    if (!deck.matches("[data-fill-page]")) return;
    fillWindow(deck, true);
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
    const key = event.key.toLowerCase();
    if (key === "s" && (ctrlKey || metaKey)) return; // Jupyter saves
    event.stopPropagation();
    if (key === "tab" && !ctrlKey && deck.matches(":fullscreen, .xt-filling")) {
      event.preventDefault();
      const stops = [deck, ...all(deck, "button").filter((button) => button.offsetWidth)];
      stops.at((stops.indexOf(target) + (shiftKey ? -1 : 1)) % stops.length).focus();
    }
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
    fillWindow(deck, false);
  } else if (move === "full") {
    if (document.fullscreenElement) document.exitFullscreen();
    else if (document.fullscreenEnabled) deck.requestFullscreen();
    else fillWindow(deck, !deck.matches(".xt-filling")); // as in a frame, or on a phone
  } else if (move === "notes") {
    const shown = deck.classList.toggle("xt-with-notes");
    deck.querySelector("[data-deck=notes]")?.setAttribute("aria-pressed", shown);
  } else {
    const slides = all(deck, ".xt-slide");
    const now = slides.indexOf(shownSlide(deck));
    turnTo(deck, { next: now + 1, back: now - 1, first: 0, last: slides.length - 1 }[move]);
  }
  fitStep(shownSlide(deck).parentElement);
}

function fillWindow(deck, fills) {
  deck.classList.toggle("xt-filling", fills);
  document.documentElement.classList.toggle("xt-covered", fills);
}

const shownSlide = (deck) => deck.querySelector(".xt-slide:not([hidden])");

function turnTo(deck, to) {
  const slides = all(deck, ".xt-slide");
  if (!slides[to]) return;
  slides.forEach((slide, i) => (slide.hidden = i !== to));
  deck.dispatchEvent(new CustomEvent("turned", { detail: to }));
}

// Type shrinks until nothing spills. A question and its answer share a size, so that neither jumps.
function fitStep(step) {
  const slides = [...step.children];
  const hidden = slides.map((slide) => slide.hidden);
  for (const kind of [".xt-question", ".xt-answer", ".xt-stage"]) {
    const parts = all(step, kind);
    const spillsOnItsSlide = (part) => {
      for (const slide of slides) slide.hidden = slide !== part.parentElement;
      return spills(part);
    };
    for (let fit = 1; fit > SMALLEST_FIT; fit *= 0.95) {
      for (const { style } of parts) {
        style.setProperty("--fit", fit.toFixed(2));
        style.overflowWrap = fit < TIGHT_FIT ? "anywhere" : "normal";
      }
      if (!parts.some(spillsOnItsSlide)) break;
    }
  }
  slides.forEach((slide, i) => (slide.hidden = hidden[i]));
}

function spills(part) {
  const tooWide = (box) => box.scrollWidth > box.clientWidth + 1;
  const tooTall = part.scrollHeight > part.clientHeight + 1;
  return tooTall || [part, ...all(part, "div, p")].some(tooWide);
}

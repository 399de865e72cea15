// The browser's part of every figure: swap HTML that Python made, and light up what is picked.
//
//   data-pick="KEY"    a button that picks KEY; "f1.gain" lights whatever "f1" lights
//   data-lit="A B"     lit while A or B is picked
//   data-when="KEY"    shown while KEY is picked
//   data-set='{...}'   a button that sets controls
//   data-sort, data-deck, data-answers: a table's heading, the walkthrough, an exercise

const all = (element, selector) => [...element.querySelectorAll(selector)];

// Makes `root` answer clicks and keys. Returns the function that replaces the HTML of a part.
function wire(root, set) {
  let picked = "";

  function show() {
    const light = picked.split(".")[0];
    for (const el of all(root, "[data-pick]:not([data-away])"))
      el.setAttribute("aria-pressed", el.dataset.pick === picked);
    for (const el of all(root, "[data-lit]:not(.xt-deck *)"))
      el.classList.toggle("xt-lit", light !== "" && el.dataset.lit.split(" ").includes(light));
    const panels = all(root, "[data-when]");
    const open = panels.some((el) => el.dataset.when === picked) ? picked : "";
    for (const el of panels) el.hidden = el.dataset.when !== open;
  }

  function press(button) {
    const data = button.dataset;
    if (button.getAttribute("aria-disabled")) return;
    if ("pick" in data) picked = data.pick === picked && !data.set ? "" : data.pick;
    if ("set" in data) set(JSON.parse(data.set));
    if ("away" in data) root.lastElementChild.scrollIntoView({ block: "nearest" });
    if ("sort" in data) sort(button.closest("th"));
    if ("deck" in data) present(button.closest(".xt-deck"), data.deck);
    show();
  }

  root.addEventListener("click", ({ target }) => {
    const button = target.closest("button, [role=button]");
    if (button) press(button);
  });
  root.addEventListener("submit", (event) => {
    event.preventDefault();
    judge(event.target);
  });
  root.addEventListener("keydown", (event) => {
    const { key, target } = event;
    // Shift+Enter would run the cell again, and lose the answer.
    if (key === "Enter" && target.form) {
      if (target.matches("input") || event.shiftKey) judge(target.form);
      if (event.shiftKey) event.preventDefault();
      return event.stopPropagation();
    }
    if (event.shiftKey || event.ctrlKey || event.metaKey || event.altKey) return;
    const deck = target.closest(".xt-deck");
    if (deck && key in REMOTE) present(deck, REMOTE[key]);
    else if ((key === "Enter" || key === " ") && target.matches("[role=button]")) press(target);
    else {
      // Keys that work a control are not notebook shortcuts.
      if (/^(Enter| |Arrow.*)$/.test(key) || target.matches("input")) event.stopPropagation();
      return;
    }
    event.preventDefault();
    event.stopPropagation();
  });

  const parsed = document.createElement("template");
  return (part, html) => {
    const focused = part.contains(document.activeElement);
    parsed.innerHTML = html;
    patch(part, parsed.content);
    if (picked) show();
    if (focused && !part.contains(document.activeElement))
      part.querySelector("button, [role=button]")?.focus({ preventScroll: true });
  };
}

// Changes only what differs, which keeps focus and scroll, and spares the browser most of a layout.
function patch(parent, source) {
  const wanted = [...source.childNodes];
  while (parent.childNodes.length > wanted.length) parent.lastChild.remove();
  wanted.forEach((next, i) => {
    const now = parent.childNodes[i];
    if (!now) parent.append(next);
    else if (now.nodeName !== next.nodeName) now.replaceWith(next);
    else if (now.isEqualNode(next)) return;
    else if (now.nodeType === Node.TEXT_NODE) now.data = next.data;
    else {
      for (const name of now.getAttributeNames())
        if (!next.hasAttribute(name)) now.removeAttribute(name);
      for (const name of next.getAttributeNames())
        if (now.getAttribute(name) !== next.getAttribute(name))
          now.setAttribute(name, next.getAttribute(name));
      patch(now, next);
    }
  });
}

function sort(heading) {
  const sign = heading.ariaSort === "descending" ? -1 : 1;
  for (const cell of heading.parentElement.cells) cell.ariaSort = null;
  heading.ariaSort = sign > 0 ? "descending" : "ascending";
  const body = heading.closest("table").tBodies[0];
  const value = (row) => Number(row.cells[heading.cellIndex].dataset.value);
  body.append(...[...body.rows].sort((a, b) => sign * (value(b) - value(a))));
}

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

// Reads 0.375, 0,375, 3/8 and −.5.
function parse(text) {
  const sides = text.replace(/[−–]/g, "-").replace(/,/g, ".").split(/[/÷]/);
  if (sides.length > 2 || sides.some((side) => !side.trim())) return NaN;
  return Number(sides[0]) / Number(sides[1] ?? 1);
}

function judge(form) {
  const marking = form.querySelector("[data-answers]");
  if (!marking) return;
  const given = parse(new FormData(form).get("answer") ?? "");
  const answers = JSON.parse(marking.dataset.answers);
  const match = answers.find(({ value, within }) => Math.abs(given - value) <= within);
  const output = form.querySelector("output");
  output.className = match?.right ? "xt-right" : "xt-wrong";
  if (match) output.innerHTML = match.says;
  else if (Number.isFinite(given))
    output.textContent = "✗ Not yet. Keep three decimals, or open the worked solution.";
  else if (form.querySelector("[type=radio]")) output.textContent = "Pick an answer first.";
  else output.textContent = "Type a number, such as 0.25 or 1/4.";
}

// In Jupyter: the kernel sends each part.
function render({ model, el }) {
  const root = el.appendChild(document.createElement("div"));
  root.className = "xt";
  const paint = wire(root, (changes) => model.send(changes));
  for (let i = 0; model.get(`part${i}`) !== undefined; i++) {
    const part = root.appendChild(document.createElement("div"));
    const update = () => paint(part, model.get(`part${i}`));
    model.on(`change:part${i}`, update);
    update();
  }
}

// In an offline page: every state of each part is packed inside the figure.
export async function thaw(figure) {
  const root = figure.querySelector(".xt");
  const packed = figure.querySelector("script");
  if (!packed) return wire(root);
  const bytes = Uint8Array.from(atob(packed.textContent), (c) => c.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const { opening, controls, parts } = await new Response(stream).json();
  for (const part of parts)
    part.states = new Map(part.states.map(([values, n]) => [JSON.stringify(values), n]));
  const find = (part, state) => part.states.get(JSON.stringify(part.inputs.map((n) => state[n])));
  const inputs = all(figure, ".xt-bar [name]");
  const paint = wire(root, set);
  let state = opening;

  function set(changes) {
    state = { ...state, ...changes };
    for (const input of inputs) {
      const value = state[input.name];
      const stop = controls[input.name].findIndex((move) => move[input.name] === value);
      if (input.type === "range") {
        input.value = Number(input.min) + stop;
        input.ariaValueText = input.nextElementSibling.textContent = value;
      } else input.selectedIndex = stop;
    }
    parts.forEach((part, i) => {
      if (part.shown === find(part, state)) return;
      part.shown = find(part, state);
      paint(root.children[i], part.html[part.shown]);
      for (const link of all(root.children[i], "[data-set]")) {
        const next = { ...state, ...JSON.parse(link.dataset.set) };
        if (parts.some((other) => find(other, next) === undefined))
          link.setAttribute("aria-disabled", true);
      }
    });
  }

  for (const input of inputs)
    input.addEventListener("input", () =>
      set(controls[input.name][input.selectedIndex ?? input.value - input.min]),
    );
  figure.querySelector(".xt-bar button")?.addEventListener("click", () => set(opening));
  set({});
  figure.querySelector("fieldset")?.removeAttribute("disabled");
}

export default { render };

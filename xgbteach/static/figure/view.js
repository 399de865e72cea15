// What every figure's markup can ask for. Python makes the markup, and does all the arithmetic.
//
//   data-pick="KEY"    a button that picks KEY; "f1.gain" lights whatever "f1" lights
//   data-lit="A B"     lit while A or B is picked
//   data-when="KEY"    shown while KEY is picked
//   data-set='{...}'   a button that sets controls
//   data-says="TEXT"   a button that cannot work here, and says why

const all = (element, selector) => [...element.querySelectorAll(selector)];

function keepNewest(map, most) {
  const [oldest] = map.keys();
  if (map.size > most) map.delete(oldest);
}

// Each is called once for a figure, as (root, figure). figure.js says what a figure offers.
// The root gets a "painted" event after its markup has changed, "picked" after a pick, and "reset".
const behaviours = [];

behaviours.push((root, figure) => {
  let picked = "";

  function show() {
    const light = picked.split(".")[0];
    for (const el of all(root, "[data-pick]"))
      el.setAttribute("aria-pressed", el.dataset.pick === picked);
    for (const el of all(root, "[data-lit]"))
      el.classList.toggle("xt-lit", light !== "" && el.dataset.lit.split(" ").includes(light));
    const panels = all(root, "[data-when]");
    const open = panels.some((el) => el.dataset.when === picked) ? picked : "";
    root.classList.toggle("xt-picking", open !== "");
    for (const el of panels) el.hidden = el.dataset.when !== open;
  }

  function pick(key) {
    picked = key;
    show();
    root.dispatchEvent(new Event("picked"));
  }

  function press(button) {
    const data = button.dataset;
    if ("says" in data) figure.say(data.says);
    if ("set" in data) figure.set(JSON.parse(data.set));
    if ("pick" in data) pick(data.pick === picked ? "" : data.pick);
  }

  root.addEventListener("painted", () => {
    if (picked) show();
    all(root, ".xt-sheet .xt-cut").forEach(centreInSheet);
  });
  root.addEventListener("reset", () => pick(""));
  root.addEventListener("click", ({ target }) => {
    const button = target.closest("button, [role=button]");
    if (button) press(button);
  });
  root.addEventListener("keydown", (event) => {
    const { key, target } = event;
    if ((key === "Enter" || key === " ") && !event.shiftKey && target.matches("[role=button]")) {
      event.preventDefault();
      press(target);
    }
  });
  // Keys that work a control are not notebook shortcuts. JupyterLab hears keys after us. Notebook 7
  // hears them first, unless the focused element has this attribute.
  root.addEventListener("keydown", (event) => worksControl(event) && event.stopPropagation());
  window.addEventListener(
    "keydown",
    (event) => root.contains(event.target) && event.target.toggleAttribute("data-lm-suppress-shortcuts", worksControl(event)),
    { capture: true, signal: figure.closed },
  );
});

const ROWS_IN_VIEW = 14; // under the max-height of .xt-sheet

// In a long table of rows, the line that marks a cut stays in sight.
function centreInSheet(row) {
  const sheet = row.closest(".xt-sheet");
  if (all(sheet, "tr").length > ROWS_IN_VIEW) sheet.scrollTop = row.offsetTop - sheet.clientHeight / 2;
}

function worksControl({ key, target, shiftKey, ctrlKey, metaKey }) {
  if (ctrlKey || metaKey || (shiftKey && key === "Enter")) return false; // these save, or run the cell
  return target.matches("input, select") || /^(Enter| |Arrow.*)$/.test(key);
}

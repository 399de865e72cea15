// Exercises. The Check button holds the marks that Python made, in data-marking.
// kept.js keeps the answers.

behaviours.push((root, figure) => {
  const form = () => root.querySelector("form.xt-ask");
  let keeper;
  let shown;

  function show() {
    if (!keeper) return;
    const answer = keeper.answer();
    if (JSON.stringify(answer) !== shown) showAnswer(form(), answer);
    shown = JSON.stringify(answer);
    showWarning(form(), keeper.warning());
  }

  root.addEventListener("painted", () => {
    if (keeper || !form()) return;
    keeper = keeperOf(form(), figure, show);
    show();
  });

  function keep(text, checked) {
    if (text || keeper.answer()?.text) keeper.give({ text, checked });
    show();
  }

  function enter(checked) {
    const text = form().elements.answer.value;
    if (text.trim()) return keep(text, checked);
    keep("", false);
    showVerdict(form(), checked ? { says: "Give an answer first." } : null);
  }

  root.addEventListener("input", ({ target }) => target.matches(".xt-ask input") && enter(false));
  root.addEventListener("click", ({ target }) => {
    if (target.matches("[data-marking]")) enter(true);
    if (target.matches(".xt-ask [data-clear]")) {
      keep("", false);
      form().querySelector("input").focus();
    }
  });
  // The form is never submitted, as a sandboxed frame forbids it. Shift+Enter checks too.
  window.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    if (!root.contains(event.target) || !event.target.matches(".xt-ask input")) return;
    event.preventDefault();
    event.stopPropagation();
    enter(true);
  }, { capture: true, signal: figure.closed });
});

function showAnswer(form, answer) {
  const text = String(answer?.text ?? "");
  for (const input of all(form, "input")) {
    if (input.type === "radio") input.checked = input.value === text;
    else if (input.value.trim() !== text.trim()) input.value = text;
  }
  form.querySelector("[data-clear]").hidden = !text;
  showVerdict(form, answer?.checked ? verdictOn(form, text) : null);
}

function showVerdict(form, verdict) {
  const output = form.querySelector("output");
  output.textContent = verdict?.says ?? "";
  output.className = verdict?.kind ? `xt-${verdict.kind}` : "";
}

function showWarning(form, words) {
  const warning = form.querySelector(".xt-unsaved");
  if (warning.textContent !== words) warning.textContent = words;
}

function verdictOn(form, text) {
  const button = form.querySelector("[data-marking]");
  if (!button) return null;
  const { marks, percent } = JSON.parse(button.dataset.marking);
  if (form.querySelector("[type=radio]")) return marks.find((mark) => mark.value === text);
  const numbers = readings(text, percent);
  if (!numbers.length) return { says: "Type a number or a sum, such as 0.25 or (1 + 2) / 12." };
  const fits = (mark) => numbers.some((number) => Math.abs(number - mark.value) <= mark.within);
  return marks.find(fits) ?? { kind: "wrong", says: "✗ Not yet. Check each step, and try again." };
}

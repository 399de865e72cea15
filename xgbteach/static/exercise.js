// Exercises: a form's button holds the marking, in data-answers.

behaviours.push((root) =>
  root.addEventListener("submit", (event) => {
    event.preventDefault();
    judge(event.target);
  }),
);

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

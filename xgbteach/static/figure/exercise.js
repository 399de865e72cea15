// Exercises. The Check button holds the marks that Python made, in data-marking.
// An answer is {text, checked}. A kernel keeps it in a file, and a page in the browser's storage.

const NOT_IN_FILE = "No kernel is running. To keep this answer, choose Run → Run All Cells.";

behaviours.push((root, figure) => {
  const form = () => root.querySelector("form.xt-ask");
  const hasFile = () => figure.live && "answer" in figure.state;
  const isAsleep = () => root.matches(".xt-asleep");
  let opened = false;
  let fromKernel; // the answer that the kernel last had, as JSON

  // Until a kernel can take it, an answer waits in the browser.
  function keep(answer) {
    showAnswer(form(), answer);
    if (!figure.live) {
      store(form(), false, answer && { answer });
    } else if (hasFile() && isAsleep()) {
      store(form(), true, { answer }); // even a cleared one, of which the file must hear
      figure.say(NOT_IN_FILE);
    } else if (hasFile()) {
      fromKernel = JSON.stringify(answer);
      figure.set({ answer });
    }
  }

  function open() {
    const waiting = stored(form(), figure.live);
    if (!waiting) return;
    if (figure.live && !isAsleep()) store(form(), true, null);
    keep(waiting.answer);
  }

  // Only once the figure has joined the page is it known whether it has a kernel.
  const joining = new ResizeObserver(() => {
    if (!root.isConnected) return;
    joining.disconnect();
    setTimeout(open);
  });

  root.addEventListener("painted", () => {
    if (!form()) return;
    const answer = figure.state.answer ?? null;
    if (JSON.stringify(answer) !== fromKernel && !form().contains(document.activeElement)) {
      fromKernel = JSON.stringify(answer);
      showAnswer(form(), answer);
    }
    if (!opened) joining.observe(root);
    opened = true;
  });

  function enter(checked) {
    const text = form().elements.answer.value;
    keep(text.trim() ? { text, checked } : null);
    if (checked && !text.trim()) showVerdict(form(), { says: "Give an answer first." });
  }

  root.addEventListener("input", ({ target }) => target.matches(".xt-ask input") && enter(false));
  root.addEventListener("click", ({ target }) => {
    if (target.matches("[data-marking]")) enter(true);
    if (target.matches(".xt-ask [data-clear]")) {
      keep(null);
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
  form.querySelector("[data-clear]").hidden = !answer;
  showVerdict(form, answer?.checked ? verdictOn(form, text) : null);
}

function showVerdict(form, verdict) {
  const output = form.querySelector("output");
  output.textContent = verdict?.says ?? "";
  output.className = verdict?.kind ? `xt-${verdict.kind}` : "";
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

// In Jupyter the key already names the notebook. A page adds its own address.
function storageKey(form, live) {
  const { key } = form.dataset;
  if (live) return `xgbteach ${key}`;
  const twins = all(document, `form.xt-ask[data-key="${key}"]`);
  return `xgbteach ${location.pathname} ${key} ${twins.indexOf(form)}`;
}

// A sandboxed frame has no storage. There an answer lasts as long as the page.
function stored(form, live) {
  try {
    return JSON.parse(localStorage.getItem(storageKey(form, live)));
  } catch {
    return null;
  }
}

function store(form, live, entry) {
  try {
    if (entry) localStorage.setItem(storageKey(form, live), JSON.stringify(entry));
    else localStorage.removeItem(storageKey(form, live));
  } catch {}
}

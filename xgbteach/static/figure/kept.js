// Where answers are kept. An answer is {text, checked}, and a cleared one has no text.
//
// In Jupyter they live in NOTEBOOK.answers.json, which the browser reads and writes through the
// server, so no kernel is needed. Until the server has an answer it waits in the browser's storage.
// Each has the time `at` which it was given, and the later of two always wins.

const ANSWERS_HEADING = "xgbteach answers";
const ANSWERS_OF_NOTEBOOK = Symbol.for(ANSWERS_HEADING); // each figure has its own copy of this script
const SAVE_AFTER_TYPING = 400; // milliseconds
const SAVE_AGAIN = 2000;
const SERVER_PATIENCE = 15000;
const NO_SERVER = "Jupyter's server does not answer";

// A sandboxed frame has no storage, and a full one takes no more.
function stored(key) {
  try {
    return JSON.parse(localStorage.getItem(key));
  } catch {
    return null;
  }
}

function store(key, entry) {
  try {
    if (entry) localStorage.setItem(key, JSON.stringify(entry));
    else localStorage.removeItem(key);
    return true;
  } catch {
    return false;
  }
}

function storedKeys() {
  try {
    return Object.keys(localStorage);
  } catch {
    return [];
  }
}

function newestAnswers(...sets) {
  const answers = {};
  for (const [name, answer] of sets.flatMap((set) => Object.entries(set ?? {})))
    if (answer && (!answers[name] || (answer.at ?? 0) > (answers[name].at ?? 0))) answers[name] = answer;
  return answers;
}

// Jupyter's contents API. A file that is not there gives null.
async function askServer(notebook, method, path, { query = "", body } = {}) {
  const { baseUrl, token } = notebook.sessionContext.sessionManager.serverSettings;
  const headers = token ? { Authorization: `token ${token}` } : {};
  const xsrf = document.cookie.match(/\b_xsrf=([^;]*)/);
  if (xsrf) headers["X-XSRFToken"] = xsrf[1];
  const address = `${baseUrl}api/contents/${path.split("/").map(encodeURIComponent).join("/")}?${query}`;
  const signal = AbortSignal.timeout(SERVER_PATIENCE);
  const request = { method, headers, signal, cache: "no-store", body: JSON.stringify(body) };
  const reply = await fetch(address, request).catch(() => null);
  if (reply?.ok) return method === "GET" ? reply.json() : {};
  if (reply?.status === 404 && method !== "PUT") return null;
  if (!reply || reply.redirected || reply.status > 500) throw new Error(NO_SERVER);
  throw new Error(`Jupyter's server refused ${path} (${reply.status})`);
}

// The answers of one open notebook. It sends "change" when they do, or the trouble with saving them.
class NotebookAnswers extends EventTarget {
  static of(notebook) {
    notebook[ANSWERS_OF_NOTEBOOK] ??= new NotebookAnswers(notebook);
    return notebook[ANSWERS_OF_NOTEBOOK];
  }

  answers = {};
  #saved = {};
  #trouble = "";
  #isStored = true;
  #saving = Promise.resolve();
  #timer;

  constructor(notebook) {
    super();
    this.notebook = notebook;
    this.path = notebook.localPath;
    const { baseUrl, serverRoot } = JSON.parse(document.getElementById("jupyter-config-data").textContent);
    this.prefix = `xgbteach waiting ${JSON.stringify([baseUrl, serverRoot])} `;

    const closing = new AbortController();
    const { signal } = closing;
    notebook.disposed.connect(() => closing.abort());
    notebook.pathChanged.connect(() => {
      this.#wait(); // under the old name, from which the next save fetches them
      this.path = notebook.localPath;
      this.#saveIn(0);
    });
    addEventListener("focus", () => this.#saveIn(0), { signal }); // another browser may have answered
    addEventListener("storage", ({ key, newValue }) => {
      if (key === this.prefix + this.path) this.#learn(JSON.parse(newValue)?.answers); // another tab has
    }, { signal });
    this.#learn(stored(this.prefix + this.path)?.answers);
    this.#saveIn(0);
  }

  give(name, answer, at = Math.max(Date.now(), (this.answers[name]?.at ?? 0) + 1)) {
    this.#learn({ [name]: { ...answer, at } });
    this.#saveIn(answer.checked ? 0 : SAVE_AFTER_TYPING);
    return this.#wait();
  }

  warning(name) {
    if (!this.#trouble || this.answers[name]?.at === this.#saved[name]?.at) return "";
    const then = this.#isStored ? "This browser holds it meanwhile." : "It is lost if you leave this page.";
    return `This answer is not saved yet: ${this.#trouble}. ${then}`;
  }

  #learn(...sets) {
    this.answers = newestAnswers(this.answers, ...sets);
    this.dispatchEvent(new Event("change"));
  }

  #cells() {
    return Array.from(this.notebook.model.cells, (cell) => cell.id);
  }

  #wait() {
    const key = this.prefix + this.path;
    const answers = newestAnswers(this.answers, stored(key)?.answers);
    this.#isStored = store(key, { cells: this.#cells(), answers });
    return this.#isStored;
  }

  #saveIn(delay) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#saving = this.#saving.then(async () => {
        try {
          await this.#save(this.path);
          this.#trouble = "";
        } catch (error) {
          this.#trouble = error.message;
          const isWaiting = Object.keys(this.answers).some((name) => this.warning(name));
          if (!this.notebook.isDisposed && (isWaiting || error.message === NO_SERVER)) this.#saveIn(SAVE_AGAIN);
        }
        this.#learn();
      });
    }, delay);
  }

  async #save(path) {
    const former = await this.#formerPaths(path);
    const waiting = [path, ...former].map((each) => [this.prefix + each, stored(this.prefix + each)]);
    this.#learn(...waiting.map(([, entry]) => entry?.answers));
    const left = await Promise.all(former.map((each) => this.#read(each).catch(() => null)));
    const saved = (await this.#read(path)) ?? {};
    this.#saved = saved;
    this.#learn(saved, ...left);

    const { answers } = this;
    if (Object.keys(answers).some((name) => !saved[name] || answers[name].at !== saved[name].at)) {
      if (!(await this.#exists(path))) throw new Error("the notebook was renamed or deleted, so open it again");
      const content = JSON.stringify({ [ANSWERS_HEADING]: answers }, null, 1);
      await askServer(this.notebook, "PUT", answersFile(path), { body: { type: "file", format: "text", content } });
      this.#saved = answers;
    }
    for (const [i, each] of former.entries()) if (left[i]) await askServer(this.notebook, "DELETE", answersFile(each));
    for (const [key, entry] of waiting) if (JSON.stringify(stored(key)) === JSON.stringify(entry)) store(key, null);
  }

  // This notebook's earlier names: answers wait there for the same cells, and no notebook is there.
  async #formerPaths(path) {
    const former = [];
    if (this.notebook.isDisposed) return former;
    const cells = this.#cells();
    for (const key of storedKeys()) {
      const other = key.slice(this.prefix.length);
      if (!key.startsWith(this.prefix) || other === path) continue;
      if (stored(key)?.cells.some((id) => cells.includes(id)) && !(await this.#exists(other))) former.push(other);
    }
    return former;
  }

  #exists(path) {
    return askServer(this.notebook, "GET", path, { query: "content=0" });
  }

  async #read(path) {
    const file = await askServer(this.notebook, "GET", answersFile(path), { query: "type=file&format=text" });
    if (!file) return null;
    try {
      return Object.fromEntries(Object.entries(JSON.parse(file.content)[ANSWERS_HEADING]));
    } catch {
      throw new Error(`${file.name} holds something else`);
    }
  }
}

function answersFile(path) {
  return `${path.replace(/\.ipynb$/, "")}.answers.json`;
}

// Where one exercise keeps its answer: {answer(), give(answer), warning()}. It calls `changed`.
// biome-ignore lint/correctness/noUnusedVariables: exercise.js is in the same module
function keeperOf(form, figure, changed) {
  if (!figure.live) return keeperInPage(form, figure, changed);
  const { name, key } = form.dataset;
  if (!name || !figure.notebook) return keeperInMemory("only JupyterLab and Notebook can keep it");

  const kept = NotebookAnswers.of(figure.notebook);
  kept.addEventListener("change", changed, { signal: figure.closed });
  // An earlier release left it here with no time. It beats only that release's file.
  const undated = stored(`xgbteach ${key}`);
  if (undated && kept.give(name, undated.answer ?? { text: "", checked: false }, 1)) store(`xgbteach ${key}`, null);
  return {
    answer: () => kept.answers[name],
    give: (answer) => kept.give(name, answer),
    warning: () => kept.warning(name),
  };
}

// A page has no server, so the browser's storage is the only place.
function keeperInPage(form, figure, changed) {
  const twins = all(document, `form.xt-ask[data-key="${form.dataset.key}"]`);
  const key = `xgbteach ${location.pathname} ${form.dataset.key} ${twins.indexOf(form)}`;
  const refused = keeperInMemory("the browser gives this page no storage");
  addEventListener("storage", changed, { signal: figure.closed });
  return {
    answer: () => refused.answer() ?? stored(key)?.answer,
    give: (answer) => refused.give(store(key, answer.text ? { answer } : null) ? null : answer),
    warning: refused.warning,
  };
}

function keeperInMemory(reason) {
  let held;
  return {
    answer: () => held,
    give(answer) {
      held = answer;
    },
    warning: () => (held?.text ? `This answer is lost when you leave this page: ${reason}.` : ""),
  };
}

// The marking desk's keys. It also sends the desk's form without loading a page, so that the next session appears sooner.
// The keys work only while the focus is in the desk.

/** The index of the rubric's row whose level the next digit chooses. */
let current = 0;
let sending = false;

/** @param {string} id */
const byID = (id) => document.getElementById(id);
const rows = () => [...document.querySelectorAll("fieldset.criterion")];

/** @param {number} index */
function chooseRow(index) {
  const all = rows();
  current = Math.max(0, Math.min(index, all.length - 1));
  all.forEach((row, i) => row.classList.toggle("current", i === current));
}

/** @param {number} index */
function goToRow(index) {
  chooseRow(index);
  rows()[current]?.scrollIntoView({ block: "nearest" });
}

/**
 * Chooses a level of the current row and goes to the next row or, with no rubric, starts a new score.
 * @param {string} digit
 */
function typeDigit(digit) {
  const score = byID("field-score");
  if (score instanceof HTMLInputElement) {
    score.focus();
    score.value = digit;
    return;
  }
  const level = rows()[current]?.querySelectorAll("input")[(Number(digit) || 10) - 1];
  if (level) {
    level.click();
    goToRow(current + 1);
  }
}

function showTotal() {
  const points = rows().map((row) => Number([...row.querySelectorAll("input")].find((level) => level.checked)?.value ?? 0));
  byID("total")?.replaceChildren(String(Math.round(100 * points.reduce((a, b) => a + b, 0)) / 100));
}

/**
 * Puts the focus on a refused field or else on the heading, which a screen reader then says.
 * @param {boolean} atComment puts it at the end of the comment instead of on the heading
 */
function setFocus(atComment) {
  const field = document.querySelector("[aria-invalid]") ?? (atComment ? byID("field-reason") : null);
  if (field instanceof HTMLTextAreaElement || field instanceof HTMLInputElement) {
    field.focus();
    field.setSelectionRange(field.value.length, field.value.length);
  } else {
    document.querySelector("h1")?.focus({ preventScroll: true });
  }
}

/**
 * Shows the desk of a page in place of the present one.
 * @param {Document} page
 * @param {HTMLFormElement} next its form
 * @param {boolean} atComment as for setFocus
 */
function show(page, next, atComment) {
  const same = next.dataset.session === byID("desk")?.dataset.session;
  const read = same ? byID("transcript")?.scrollTop : 0;
  document.title = page.title;
  byID("main")?.replaceChildren(...(page.getElementById("main")?.children ?? []));
  byID("transcript")?.scrollTo({ top: read });
  if (same) {
    history.replaceState(null, "", next.action);
  } else {
    history.pushState(null, "", next.action);
  }
  if (!same || byID("problem")) {
    scrollTo(0, 0);
  }
  chooseRow(same ? current : 0);
  setFocus(atComment);
}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLButtonElement} button
 */
async function send(form, button) {
  const body = new URLSearchParams([...new FormData(form, button)].map(([name, value]) => [name, String(value)]));
  const response = await fetch(button.getAttribute("formaction") ?? form.action, { method: "POST", body });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const next = page.getElementById("desk");
  if (next instanceof HTMLFormElement) {
    show(page, next, ["use", "save", "remove"].includes(button.name));
  } else if (response.ok) { // the queue has ended
    document.title = page.title;
    document.body.replaceWith(page.body);
    history.pushState(null, "", response.url);
  } else {
    throw new Error(response.statusText);
  }
}

document.addEventListener("submit", async (event) => {
  const { target, submitter } = event;
  if (!(target instanceof HTMLFormElement) || target.id !== "desk" || !(submitter instanceof HTMLButtonElement)) {
    return;
  }
  event.preventDefault();
  if (sending) {
    return;
  }
  sending = true;
  try {
    await send(target, submitter);
  } catch {
    byID("unsent")?.removeAttribute("hidden"); // the form stays as it is
  } finally {
    sending = false;
  }
});

/**
 * Returns what a key does, if anything.
 * @param {KeyboardEvent} event
 * @param {HTMLElement} target
 * @returns {(() => void) | undefined}
 */
function actionOf(event, target) {
  const { key } = event;
  if (event.altKey) {
    const saved = document.querySelectorAll("button[name=use]")[Number(event.code.replace("Digit", "")) - 1];
    return saved instanceof HTMLElement ? () => saved.click() : undefined;
  }
  if (key === "Enter" && !event.shiftKey && !target.matches("a, button")) {
    return () => event.repeat || byID("confirm")?.click(); // a key that is held down must not confirm unread work
  }
  if (target.matches("textarea, input[type=text]")) {
    return key === "Escape" ? () => document.querySelector("h1")?.focus() : undefined;
  }
  if (/^\d$/.test(key)) {
    return () => typeDigit(key);
  }
  if (key === " " && target.matches("h1, form")) {
    byID("transcript")?.focus({ preventScroll: true }); // so that the browser scrolls the transcript
  }
  return {
    j: () => goToRow(current + 1),
    k: () => goToRow(current - 1),
    c: () => setFocus(true),
    s: () => byID("skip")?.click(),
  }[key.toLowerCase()];
}

document.addEventListener("keydown", (event) => {
  const { target } = event;
  if (!(target instanceof HTMLElement) || !target.closest("#desk") || event.ctrlKey || event.metaKey || event.isComposing) {
    return;
  }
  const action = actionOf(event, target);
  if (action) {
    event.preventDefault();
    action();
  }
});

document.addEventListener("change", ({ target }) => {
  const row = target instanceof Element ? target.closest("fieldset") : null;
  if (row) {
    chooseRow(rows().indexOf(row));
    showTotal();
  }
});

// A link to a quote changes only the address's fragment, and must not load the page again.
addEventListener("popstate", () => {
  const desk = byID("desk");
  if (!(desk instanceof HTMLFormElement) || new URL(desk.action).pathname !== location.pathname) {
    location.reload();
  }
});

chooseRow(0);
setFocus(false);

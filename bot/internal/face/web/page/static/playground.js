// Runs the playground's program after each change, and keeps it, and the best one so far, in the browser.

import { load, save } from "./drafts.js";
import { pageOf, updateRegions } from "./live.js";
import { Player, calm, one } from "./replay.js";
import { Editor } from "./rules.js";

/** How long typing must pause before a run, and the wait before another try, in milliseconds. */
const typingPause = 300;
const retryPause = 3000;

const form = one("#play", HTMLFormElement);
const { key = "", starter = "", offline = "" } = form.dataset;
const bestButton = one("#best", HTMLElement);
const share = one("#share", HTMLAnchorElement);
const shareLabel = share.textContent;

let timer = 0;
let request = new AbortController();
/** The world that the player chose to watch. Until they do, the server shows the first that fails. */
let world = "";

const editor = new Editor((typed) => {
  save(`${key} program`, editor.field.value);
  history.replaceState(null, "", key); // so that a reload keeps the change to a shared program
  runAfter(typed ? typingPause : 0);
});
const player = new Player((lines) => editor.showFired(lines));

/** @param {number} pause */
function runAfter(pause) {
  request.abort();
  clearTimeout(timer);
  timer = setTimeout(run, pause);
}

async function run() {
  request = new AbortController();
  const { signal } = request;
  const body = new URLSearchParams({ program: editor.field.value, world });
  try {
    const response = await fetch(key, { method: "POST", body, signal, headers: { "Agon-Refresh": "1" } });
    const fresh = await pageOf(response);
    if (response.ok) {
      show(fresh);
    } else {
      warn(fresh.querySelector("main p")?.textContent ?? offline, response.status !== 413);
    }
  } catch {
    if (!signal.aborted) {
      warn(offline, true);
    }
  }
}

/**
 * @param {string} text
 * @param {boolean} retry
 */
function warn(text, retry) {
  one("#mistake", HTMLElement).replaceChildren(Object.assign(document.createElement("p"), { className: "notice warn", textContent: text }));
  if (retry) {
    runAfter(retryPause);
  }
}

const worlds = () => [...document.querySelectorAll("#grid button")];

/**
 * Takes the results from the server's answer. After a mistake, the last results stay.
 * @param {Document} fresh
 */
function show(fresh) {
  one("#mistake", HTMLElement).replaceChildren(...(fresh.getElementById("mistake")?.children ?? []));
  if (markMistake()) {
    return;
  }
  const before = worlds().map((button) => button.className);
  const focused = worlds().findIndex((button) => button === document.activeElement);
  const hadWon = document.querySelector(".won") !== null;
  updateRegions(fresh);
  worlds().forEach((button, i) => {
    if (!calm.matches && before[i] !== button.className) {
      button.animate({ scale: [0.2, 1.3, 1] }, { duration: 450, delay: 6 * i, fill: "backwards" });
    }
    if (i === focused && button instanceof HTMLElement) {
      button.focus({ preventScroll: true });
    }
  });
  const improved = noteResult();
  if (document.querySelector(".won") && (improved || !hadWon)) {
    celebrate();
  }
  player.load();
}

/** Marks the line of any mistake, and reports whether there is one. */
function markMistake() {
  const line = document.querySelector("#mistake [data-line]")?.getAttribute("data-line");
  editor.showMistake(Number(line ?? 0));
  editor.field.ariaInvalid = line ? "true" : null;
  form.classList.toggle("stale", Boolean(line));
  return Boolean(line);
}

/** @returns {{cases: number, work: number, program: string} | null} */
const best = () => JSON.parse(load(`${key} best`) || "null");

/** Remembers what the program has achieved, and reports whether it is the best so far. */
function noteResult() {
  const score = document.getElementById("score-now");
  const now = { cases: Number(score?.dataset.cases), work: Number(score?.dataset.work), program: editor.field.value };
  const old = best();
  const gain = old ? now.cases - old.cases || old.work - now.work : 1;
  if (score && gain > 0) {
    save(`${key} best`, JSON.stringify(now));
  }
  if (score?.classList.contains("won")) {
    save(`${key} won`, "yes");
  }
  bestButton.hidden = !(gain < 0);
  share.search = String(new URLSearchParams({ program: editor.field.value }));
  share.textContent = shareLabel;
  for (const link of document.querySelectorAll(".lessons a:not(.met)")) {
    if (load(`${link.getAttribute("href")} won`)) {
      link.classList.add("met");
      link.append(Object.assign(document.createElement("span"), { className: "unseen", textContent: link.parentElement?.dataset.passed }));
    }
  }
  for (const choice of form.querySelectorAll("[name=choice]")) {
    choice.ariaPressed = String(choice.getAttribute("value") === editor.field.value);
  }
  return gain > 0;
}

/** Throws sparks across the stage. */
function celebrate() {
  for (let i = 0; i < 28 && !calm.matches; i++) {
    const spark = one(".play-stage", HTMLElement).appendChild(Object.assign(document.createElement("i"), { className: "confetti" }));
    const [angle, reach] = [Math.random() * 2 * Math.PI, 60 + Math.random() * 220];
    const flight = { translate: ["0 0", `${reach * Math.cos(angle)}px ${reach * Math.sin(angle)}px`], rotate: ["0turn", "1turn"], opacity: [1, 1, 0] };
    spark.animate(flight, { duration: 900 + Math.random() * 600, easing: "cubic-bezier(.1,.8,.3,1)" }).onfinish = () => spark.remove();
  }
}

form.addEventListener("submit", (event) => {
  const button = event.submitter;
  if (!(button instanceof HTMLButtonElement) || button.hasAttribute("formaction")) {
    return;
  }
  event.preventDefault();
  if (button.name === "choice") {
    editor.change(button.value);
  } else {
    world = button.value;
    runAfter(0);
    one(".play-stage", HTMLElement).scrollIntoView({ block: "nearest", behavior: calm.matches ? "auto" : "smooth" });
  }
});
bestButton.addEventListener("click", () => editor.change(best()?.program ?? starter));
one("#reset", HTMLElement).addEventListener("click", () => editor.change(starter));
share.addEventListener("click", async (event) => {
  if (window.isSecureContext) { // elsewhere the link opens, and its address can be copied
    event.preventDefault();
    await navigator.clipboard.writeText(share.href);
    share.textContent = share.dataset.copied ?? "";
  }
});

const served = editor.field.defaultValue;
editor.open("given" in form.dataset ? served : load(`${key} program`) || served);
if (editor.field.value !== served) {
  run();
} else if (!markMistake()) {
  noteResult();
  player.load();
}

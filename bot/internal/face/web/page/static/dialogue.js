// Sends a dialogue's turns without leaving the page. A turn is kept in the browser until the
// server has it, and is sent again under the same key until then, so that it counts exactly once.

import { keepDraft, load, save } from "./drafts.js";
import { fetchPage, inOrder, pageOf } from "./live.js";

/** @typedef {{ once: string, text: string }} Turn */

/** @param {string} id */
function element(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

const hasKeyboard = matchMedia("(hover: hover)").matches;
const scroller = element("scroller");
const sending = element("sending");

function isAtEnd() {
  const page = document.documentElement;
  return page.scrollHeight - page.scrollTop - page.clientHeight < 160 && scroller.scrollTop > -160;
}

function scrollToEnd() {
  scroller.scrollTop = 0; // its column is reversed
  window.scrollTo(0, document.documentElement.scrollHeight);
}

/** The form in which the student writes. */
class Composer {
  /** @param {HTMLFormElement} form */
  constructor(form) {
    this.form = form;
    this.field = /** @type {HTMLTextAreaElement} */ (form.elements.namedItem("text"));
    this.unsentKey = `${this.field.dataset.draft}-unsent`;

    form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.submit();
    });
    this.field.addEventListener("keydown", (event) => {
      // Safari ends the composition of a character before its Enter arrives, but still gives that the code 229.
      const composing = event.isComposing || event.keyCode === 229;
      if (event.key === "Enter" && !composing && !event.shiftKey && (hasKeyboard || event.ctrlKey || event.metaKey)) {
        event.preventDefault();
        this.submit();
      }
    });
    this.field.addEventListener("input", () => this.fit());
    this.fit();
    this.unsent().forEach((turn) => this.send(turn));
  }

  /** @returns {Turn[]} */
  unsent() {
    return JSON.parse(load(this.unsentKey) || "[]");
  }

  /** @param {Turn[]} turns */
  saveUnsent(turns) {
    save(this.unsentKey, turns.length > 0 ? JSON.stringify(turns) : "");
  }

  /** @param {string} text */
  setText(text) {
    this.field.value = text;
    this.field.dispatchEvent(new Event("input"));
  }

  /** Grows the field with its text, and counts the characters once they near the limit. */
  fit() {
    if (!CSS.supports("field-sizing", "content")) {
      this.field.style.height = "auto";
      this.field.style.height = `${this.field.scrollHeight}px`;
    }
    const counter = element("counter");
    const length = [...this.field.value].length;
    const most = Number(counter.dataset.most);
    counter.textContent = length > most * 0.8 ? `${length.toLocaleString()} / ${most.toLocaleString()}` : "";
  }

  /** @param {string} message */
  showProblem(message) {
    const problem = this.form.querySelector(".problem");
    problem?.toggleAttribute("hidden", message === "");
    problem?.querySelector("span")?.replaceChildren(message);
    this.field.ariaInvalid = message === "" ? null : "true";
  }

  submit() {
    const turn = { once: crypto.getRandomValues(new Uint32Array(4)).join("-"), text: this.field.value };
    if (turn.text.trim() === "") {
      return;
    }
    this.saveUnsent([...this.unsent(), turn]);
    this.setText("");
    this.showProblem("");
    this.field.focus({ preventScroll: true });
    this.send(turn);
  }

  /** @param {Turn} turn */
  send(turn) {
    const template = /** @type {HTMLTemplateElement} */ (element("unsent"));
    const bubble = /** @type {HTMLElement} */ (template.content.firstElementChild?.cloneNode(true));
    bubble.querySelector(".typed")?.replaceChildren(turn.text);
    sending.append(bubble);
    scrollToEnd();

    inOrder(async () => {
      const refusal = await this.post(turn);
      this.saveUnsent(this.unsent().filter((other) => other.once !== turn.once));
      if (refusal !== "") {
        this.setText([turn.text, this.field.value].filter(Boolean).join("\n\n"));
        this.showProblem(refusal);
      }
    });
    inOrder(async () => {
      await fetchPage();
      bubble.remove();
    });
  }

  /**
   * Returns why the server refused a turn, or "" if it has the turn. It throws if that is not known.
   * @param {Turn} turn
   */
  async post(turn) {
    const body = new URLSearchParams(turn);
    const response = await fetch(this.form.action, { method: "POST", body, redirect: "manual", signal: AbortSignal.timeout(15_000) });
    if (response.type === "opaqueredirect") {
      return "";
    }
    if (response.status >= 500 || response.status === 429) {
      throw new Error(response.statusText);
    }
    const page = await pageOf(response);
    return page.querySelector("[role=alert]:not([hidden]), .sheet .lead")?.textContent?.trim() || `${response.status}`;
  }
}

/** @type {Composer | undefined} */
let composer;

/** Sets up the form, if the page has one that is new. */
function findComposer() {
  const form = document.querySelector("[data-composer]");
  if (form instanceof HTMLFormElement && form !== composer?.form) {
    form.querySelectorAll("textarea").forEach(keepDraft);
    composer = new Composer(form);
  }
}

let wasAtEnd = true;
document.addEventListener("agon:updating", () => {
  wasAtEnd = isAtEnd();
});
document.addEventListener("agon:updated", () => {
  findComposer();
  if (wasAtEnd) {
    scrollToEnd();
  }
});

findComposer();
// The browser moves the focus and the scroll position itself while the page loads.
addEventListener("load", () => {
  if (document.querySelector("#log .student")) {
    scrollToEnd();
  }
  if (hasKeyboard) {
    composer?.field.focus({ preventScroll: true });
  }
});

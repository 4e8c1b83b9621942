// The playground's editor: a textarea under a coloured copy of its text, with tools that change a program without a keyboard.

import { one } from "./replay.js";

/** The words of the language that can stand in for one another. */
const kinds = [
  ["forward", "right", "back", "left"],
  ["north", "east", "south", "west"],
  ["carrying", "at_source", "at_beacon", "at_depot", "at_receiver"],
  ["pickup", "drop", "wait"],
  ["move", "turn"],
  ["m0", "m1", "m2", "m3"],
  ["0", "1", "2", "3"],
];
const keywords = ["if", "and", "not", "else", "then", "remember"];
const tokens = /#.*|\[\w*\]|\w+|[^\w#[]+|\[/g;

/** @param {string} word */
const kindOf = (word) => kinds.find((kind) => kind.includes(word));

/** @param {string} token */
function classOf(token) {
  if (token.startsWith("#")) {
    return "comment";
  }
  if (token.startsWith("[")) {
    return "cell-name";
  }
  if (keywords.includes(token)) {
    return "keyword";
  }
  return kindOf(token) ? "word" : "";
}

/**
 * Splits a rule at its colon. For any other line it returns nothing.
 * @param {string} line
 */
function partsOf(line) {
  const match = /^\s*(?:if\s+([^:#]*)|else\s*):(.*)$/.exec(line);
  return match && { conditions: match[1]?.trim().split(/\s+and\s+/) ?? [], action: match[2] };
}

/** @param {{conditions: string[], action: string}} parts */
const ruleOf = ({ conditions, action }) => (conditions.length > 0 ? `if ${conditions.join(" and ")}:${action}` : `else:${action}`);

export class Editor {
  field = one("#program", HTMLTextAreaElement);
  #mirror = one("#mirror", HTMLElement);
  #swaps = one("#swaps", HTMLElement);
  /** The marked place, as an offset in the text. */
  #mark = 0;
  /** @type {string[]} */
  #history = [];
  #badLine = 0;
  #onChange;

  /** @param {(typed: boolean) => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
    this.#mirror.hidden = false;
    this.field.addEventListener("input", () => {
      this.#markAt(this.field.selectionStart);
      onChange(true);
    });
    for (const type of ["click", "keyup"]) {
      this.field.addEventListener(type, () => this.#markAt(this.field.selectionStart));
    }
    // On a touch screen the words lie above the textarea, so that a tap on one opens no keyboard.
    this.#mirror.addEventListener("click", ({ target }) => target instanceof HTMLElement && this.#markAt(Number(target.dataset.at)));
    this.#swaps.addEventListener("click", ({ target }) => target instanceof HTMLButtonElement && this.#swap(target.value));
    const add = one("#add", HTMLSelectElement);
    add.addEventListener("change", () => {
      this.#addCondition(add.value);
      add.value = "";
    });
    for (const button of document.querySelectorAll("[data-edit]")) {
      button.addEventListener("click", () => this.#edit(button.getAttribute("data-edit")));
    }
  }

  /**
   * Shows a program, with a word marked that is worth changing.
   * @param {string} text
   */
  open(text) {
    this.field.value = text;
    this.#markAt(Math.max(0, text.search(/(?<=move )\w/)));
  }

  /**
   * Replaces the program, in a way that can be undone.
   * @param {string} text
   */
  change(text, mark = this.#mark) {
    this.#history.push(this.field.value);
    this.field.value = text;
    this.#markAt(mark);
    this.#onChange(false);
  }

  /** @param {number[]} lines those whose rules have just fired, from 1 */
  showFired(lines) {
    const current = this.#badLine ? [] : lines; // after a mistake, the replay is of an earlier program
    [...this.#mirror.children].forEach((row, i) => row.classList.toggle("firing", current.includes(i + 1)));
  }

  /** @param {number} line the one with a mistake, or 0 */
  showMistake(line) {
    this.#badLine = line;
    this.showFired([]);
    this.#markAt(this.#mark);
  }

  /** Returns the lines, and where the mark is in them. */
  #place() {
    const before = this.field.value.slice(0, this.#mark).split("\n");
    const lines = this.field.value.split("\n");
    const row = before.length - 1;
    const column = before[row].length;
    const word = [...lines[row].matchAll(tokens)].find((m) => kindOf(m[0]) && m.index <= column && column <= m.index + m[0].length);
    return { lines, row, column, word: word?.[0] ?? "", start: this.#mark - column + (word?.index ?? column) };
  }

  /** @param {number} offset */
  #markAt(offset) {
    this.#mark = Math.min(offset, this.field.value.length);
    const { lines, row, word, start } = this.#place();
    let at = 0;
    this.#mirror.replaceChildren(...lines.map((line, i) => {
      const element = document.createElement("div");
      element.classList.toggle("marked", i === row);
      element.classList.toggle("bad", i + 1 === this.#badLine);
      for (const token of line.match(tokens) ?? []) {
        const span = element.appendChild(document.createElement("span"));
        span.textContent = token;
        span.className = classOf(token);
        span.classList.toggle("chosen", word !== "" && at === start);
        span.dataset.at = String(at);
        at += token.length;
      }
      at++;
      return element;
    }));
    this.#offerSwaps(word, /\bnot\s+(blocked\s+)?$/.test(this.field.value.slice(0, start)));
  }

  /**
   * @param {string} word
   * @param {boolean} negated
   */
  #offerSwaps(word, negated) {
    const focused = [...this.#swaps.children].findIndex((button) => button === document.activeElement);
    const offered = [...(kindOf(word) ?? []), ...(this.#negatable() ? ["not"] : [])];
    const buttons = offered.map((other) => Object.assign(document.createElement("button"), {
      type: "button", value: other, textContent: other, ariaPressed: String(other === "not" ? negated : other === word),
    }));
    this.#swaps.replaceChildren(...buttons);
    buttons[focused]?.focus();
  }

  /** Returns the marked rule's parts, with the index of the marked condition, which is -1 for its action. */
  #rule() {
    const { lines, row, column } = this.#place();
    const parts = partsOf(lines[row]);
    const before = lines[row].slice(0, column);
    return parts && { ...parts, index: before.includes(":") || parts.conditions.length === 0 ? -1 : before.split(/\sand\s/).length - 1 };
  }

  #negatable() {
    const rule = this.#rule();
    return /^(not\s+)?(carrying|at_|blocked|has_message)/.test(rule?.conditions[rule.index] ?? "");
  }

  /**
   * Replaces the marked line with any number of lines.
   * @param {string[]} replacement
   */
  #replaceLine(replacement, shift = 0) {
    const { lines, row } = this.#place();
    lines.splice(row, 1, ...replacement);
    this.change(lines.join("\n"), Math.max(0, this.#mark + shift));
  }

  /** @param {string} other */
  #swap(other) {
    const { word, start } = this.#place();
    const rule = this.#rule();
    if (other === "not" && rule) {
      const was = rule.conditions[rule.index];
      rule.conditions[rule.index] = /^not\s/.test(was) ? was.replace(/^not\s+/, "") : `not ${was}`;
      this.#replaceLine([ruleOf(rule)], rule.conditions[rule.index].length - was.length);
    } else {
      this.change(this.field.value.slice(0, start) + other + this.field.value.slice(start + word.length), start);
    }
  }

  /** @param {string} condition */
  #addCondition(condition) {
    const { lines, row, column } = this.#place();
    const rule = this.#rule();
    if (rule) {
      const line = ruleOf({ conditions: [...rule.conditions, condition], action: rule.action });
      this.#replaceLine([line], line.indexOf(":") - column);
    } else {
      const added = `if ${condition}: wait`;
      this.#replaceLine([lines[row], added], lines[row].length - column + 1 + added.length);
    }
  }

  /** @param {string | null} how */
  #edit(how) {
    const { lines, row, column } = this.#place();
    const rule = this.#rule();
    const other = how === "up" ? row - 1 : row + 1;
    if ((how === "up" || how === "down") && other in lines) {
      const shift = (lines[other].length + 1) * (other - row);
      [lines[row], lines[other]] = [lines[other], lines[row]];
      this.change(lines.join("\n"), this.#mark + shift);
    } else if (how === "copy") {
      this.#replaceLine([lines[row], lines[row]]);
    } else if (how === "remove" && rule && rule.index >= 0) {
      rule.conditions.splice(rule.index, 1);
      this.#replaceLine([ruleOf(rule)], ruleOf(rule).length - column);
    } else if (how === "remove") {
      this.#replaceLine([], -column);
    } else if (how === "undo" && this.#history.length > 0) {
      this.field.value = this.#history.pop() ?? "";
      this.#markAt(this.#mark);
      this.#onChange(false);
    }
  }
}

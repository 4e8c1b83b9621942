// Steps through the replays on a page, all on the same tick. Package replay describes their markup.

/** @typedef {{pose: string, lines: number[], facts: Record<string, string>}} Tick */

/** How long a tick lasts at the first speed, in milliseconds. */
const tickTime = 200;
const speeds = [1, 2, 4, 0.5];

export const calm = matchMedia("(prefers-reduced-motion: reduce)");

/**
 * Returns the element that a page is known to have.
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 */
export function one(selector, type) {
  const found = document.querySelector(selector);
  if (!(found instanceof type)) {
    throw new Error(`the page has no ${selector}`);
  }
  return found;
}

/**
 * Shows one replay as it is on a tick, or on its last if it has ended by then.
 * @param {Element} root
 * @param {Tick[]} ticks
 * @param {number} wanted
 */
function draw(root, ticks, wanted) {
  const t = Math.min(wanted, ticks.length - 1);
  for (const part of root.querySelectorAll("[data-from]")) {
    const [from, until] = [part.getAttribute("data-from"), part.getAttribute("data-until") ?? Infinity];
    part.classList.toggle("off", t < Number(from) || t >= Number(until));
  }
  for (const slot of root.querySelectorAll("[data-fact]")) {
    const fact = ticks[t].facts[slot.getAttribute("data-fact") ?? ""] ?? "";
    if (slot instanceof HTMLProgressElement) {
      slot.value = Number(fact);
    } else {
      slot.textContent = fact;
    }
  }
  const courier = root.querySelector(".courier");
  if (courier instanceof SVGElement) {
    courier.style.transform = ticks[t].pose;
  }
}

/** A Player drives the replays from the template "transport". */
export class Player {
  #controls = one("#transport", HTMLElement);
  #toggle = one("[data-do=toggle]", HTMLElement);
  #slider = one("#transport input", HTMLInputElement);
  /** @type {{root: Element, ticks: Tick[]}[]} */
  #replays = [];
  #tick = 0;
  #last = 0;
  #speed = 0;
  #timer = 0;
  #onTick;

  /** @param {(lines: number[]) => void} onTick is told the lines of the rules that fired in the first replay */
  constructor(onTick = () => {}) {
    this.#onTick = onTick;
    this.#slider.addEventListener("input", () => this.#stopAt(this.#slider.valueAsNumber));
    this.#toggle.addEventListener("click", () => (this.#timer ? this.#stopAt(this.#tick) : this.#play()));
    one("[data-do=back]", HTMLElement).addEventListener("click", () => this.#stopAt(this.#tick - 1));
    one("[data-do=forward]", HTMLElement).addEventListener("click", () => this.#stopAt(this.#tick + 1));
    const speed = one("[data-do=speed]", HTMLElement);
    speed.addEventListener("click", () => {
      this.#speed = (this.#speed + 1) % speeds.length;
      speed.textContent = `${speeds[this.#speed]}×`;
    });
  }

  /** Takes the replays that the page has now, and plays them. A reader who wants no motion sees how they ended. */
  load() {
    this.#replays = [...document.querySelectorAll("[data-ticks]")].map((root) => ({ root, ticks: JSON.parse(root.getAttribute("data-ticks") ?? "") }));
    this.#last = Math.max(0, ...this.#replays.map((replay) => replay.ticks.length - 1));
    this.#slider.max = String(this.#last);
    this.#stopAt(this.#last);
    if (!calm.matches) {
      this.#play();
    }
  }

  #play() {
    if (this.#tick === this.#last) {
      this.#show(0, 0);
    }
    this.#setPlaying(true);
    const advance = () => {
      const time = tickTime / speeds[this.#speed];
      this.#timer = setTimeout(advance, time);
      if (this.#tick < this.#last) {
        this.#show(this.#tick + 1, time);
      } else {
        this.#stopAt(this.#last);
      }
    };
    this.#timer = setTimeout(advance, tickTime);
  }

  /** @param {number} tick */
  #stopAt(tick) {
    clearTimeout(this.#timer);
    this.#timer = 0;
    this.#setPlaying(false);
    this.#show(Math.max(0, Math.min(tick, this.#last)), 0);
  }

  /** @param {boolean} playing */
  #setPlaying(playing) {
    this.#controls.classList.toggle("playing", playing);
    this.#toggle.ariaLabel = (playing ? this.#toggle.dataset.pause : this.#toggle.dataset.play) ?? "";
  }

  /**
   * @param {number} tick
   * @param {number} glide how long the courier takes to get there, in milliseconds
   */
  #show(tick, glide) {
    this.#tick = tick;
    this.#slider.value = String(tick);
    one(".tick-count", HTMLElement).textContent = `${tick}/${this.#last}`;
    this.#controls.parentElement?.style.setProperty("--glide", `${glide}ms`);
    for (const { root, ticks } of this.#replays) {
      draw(root, ticks, tick);
    }
    this.#onTick(this.#replays[0]?.ticks[tick]?.lines ?? []);
  }
}

// Undoes a cup's freeze row by row. The server sends the final standings, with each row's frozen score and place too.

import { one } from "./replay.js";
import { glide } from "./rows.js";

/** The time between two steps when all are played, in milliseconds. */
const stepTime = 1600;

const rows = [...document.querySelectorAll("tr")].filter((row) => row.dataset.order);

/** @param {HTMLElement} row */
const orderOf = (row) => Number(row.classList.contains("hiding") ? row.dataset.frozenOrder : row.dataset.order);
const sorted = () => [...rows].sort((a, b) => orderOf(a) - orderOf(b));

function run() {
  const [body, reveal, auto, skip] = ["#rows", "#reveal", "#auto", "#skip"].map((id) => one(id, HTMLElement));
  const skipLabel = skip.textContent;
  let timer = 0;

  /** @param {boolean} on */
  const playAll = (on) => {
    clearInterval(timer);
    timer = on ? setInterval(step, stepTime) : 0;
    auto.ariaPressed = String(on);
  };

  /** @param {HTMLElement} [current] the row to point out */
  const show = (current) => {
    const over = !rows.some((row) => row.classList.contains("unsettled"));
    glide(body, () => body.append(...sorted()));
    rows.forEach((row) => row.classList.toggle("revealing", row === current));
    document.body.classList.toggle("undecided", !over);
    skip.textContent = (over ? skip.dataset.again : skipLabel) ?? "";
    if (over && document.activeElement?.matches("#reveal, #auto")) {
      skip.focus();
    }
    reveal.hidden = auto.hidden = over;
    if (over) {
      playAll(false);
    }
  };

  /** @param {boolean} frozen */
  const setAll = (frozen) => {
    for (const row of rows) {
      row.classList.toggle("unsettled", frozen);
      row.classList.toggle("hiding", frozen && "moved" in row.dataset);
    }
    show();
  };

  const lowestUnsettled = () => sorted().reverse().find((row) => row.classList.contains("unsettled"));

  // A step shows the lowest unsettled row's hidden entry. If that leaves it the lowest, its place is settled.
  function step() {
    const row = lowestUnsettled();
    if (!row) {
      return;
    }
    row.classList.remove("hiding");
    if (lowestUnsettled() === row) {
      row.classList.remove("unsettled");
    }
    show(row);
    one("#said", HTMLElement).textContent = row.innerText;
  }

  reveal.addEventListener("click", step);
  auto.addEventListener("click", () => {
    playAll(!timer);
    if (timer) {
      step();
    }
  });
  skip.addEventListener("click", () => setAll(!document.body.classList.contains("undecided")));
  setAll(true);
  // Rows get their ids only now, so that none glides from its final place.
  rows.forEach((row, i) => {
    row.id = `row-${i}`;
  });
  document.body.classList.add("ready");
}

if (rows.length > 0) {
  run();
}

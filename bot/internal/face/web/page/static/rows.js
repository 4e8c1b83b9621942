// Moves the rows of a board.

import { calm } from "./replay.js";

/**
 * Makes a change to a table's rows, and has each glide from where the row with its id was.
 * @param {Element} body
 * @param {() => void} change
 */
export function glide(body, change) {
  const top = (/** @type {Element} */ row) => row.getBoundingClientRect().top - body.getBoundingClientRect().top;
  const before = new Map([...body.children].map((row) => [row.id, top(row)]));
  change();
  for (const row of body.children) {
    const distance = (before.get(row.id) ?? top(row)) - top(row);
    if (distance !== 0 && !calm.matches) {
      row.animate({ translate: [`0 ${distance}px`, "0 0"] }, { duration: 800, easing: "cubic-bezier(.3,0,.2,1)" });
    }
  }
}

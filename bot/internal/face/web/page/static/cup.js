// Keeps a cup's public page up to date, and runs its countdown.
//
// The page asks for itself again with its ETag. All strangers share one copy on the server, so that
// costs less than a stream for each would. A page that is made for one reader is asked for less often.

import { pageOf, updateRegions } from "./live.js";
import { one } from "./replay.js";
import { glide } from "./rows.js";

const shared = one("[data-follow]", HTMLElement).dataset.follow === "shared";
/** The time between two requests, in milliseconds. */
const interval = shared ? 3000 : 10_000;

let etag = "";
/** How far the server's clock is ahead of the browser's, in milliseconds. */
let skew = 0;

async function refresh() {
  const response = await fetch(location.href, {
    cache: "no-store", credentials: shared ? "omit" : "same-origin", headers: { "If-None-Match": etag }, signal: AbortSignal.timeout(15_000),
  });
  const ahead = Date.parse(response.headers.get("Date") ?? "") - Date.now();
  skew = Math.abs(ahead) > 2000 ? ahead : 0; // the header has only whole seconds
  if (response.status === 404) {
    location.reload(); // which says that the cup is no longer public
  } else if (response.ok) {
    const fresh = await pageOf(response);
    etag = response.headers.get("ETag") ?? "";
    glide(one("#rows", HTMLElement), () => updateRegions(fresh));
    countDown();
  }
}

async function follow() {
  if (!document.hidden) {
    await refresh().catch(() => {}); // the page stays as it is until the server answers again
  }
  setTimeout(follow, interval);
}

function countDown() {
  const until = Number(document.querySelector("[data-until]")?.getAttribute("data-until"));
  const left = Math.max(0, Math.floor((until - Date.now() - skew) / 1000));
  const parts = [left / 86_400, (left / 3600) % 24, (left / 60) % 60, left % 60];
  document.querySelectorAll(".countdown b").forEach((digits, i) => {
    digits.textContent = String(Math.floor(parts[i])).padStart(2, "0");
  });
}

countDown();
setInterval(countDown, 1000);
setTimeout(follow, interval);
document.getElementById("fullscreen")?.addEventListener("click", () => document.documentElement.requestFullscreen());

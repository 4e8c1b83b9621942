// Keeps a page up to date. When the server says that something has changed, the page
// is fetched again, and each element with data-live takes the children of its new self.

const { source, events } = document.body.dataset;

/** How often a page that shows a clock is fetched anyway, in milliseconds. */
const clockInterval = 20_000;
const halfAYear = 182 * 24 * 60 * 60 * 1000;

/**
 * The HTML that the server last gave for each child, before any script changed it.
 * @type {WeakMap<Element, string>}
 */
const served = new WeakMap();
for (const child of document.querySelectorAll("[data-live] > *")) {
  served.set(child, child.outerHTML);
}

/**
 * Shows dates in the reader's own zone, and names that zone where the course's clock reads otherwise.
 * @param {ParentNode} root
 */
export function showLocalTimes(root) {
  const page = document.documentElement.lang;
  const language = navigator.languages.find((tag) => tag.startsWith(page)) ?? page;
  for (const time of root.querySelectorAll("time")) {
    const date = new Date(time.dateTime);
    const year = Math.abs(date.getTime() - Date.now()) < halfAYear ? undefined : "numeric";
    time.title ||= time.textContent ?? "";
    const localClock = date.toTimeString().slice(0, "23:59".length);
    const timeZoneName = time.title.includes(localClock) ? undefined : "short";
    time.textContent = date.toLocaleString(language, { weekday: "short", day: "numeric", month: "short", year, hour: "numeric", minute: "2-digit", timeZoneName });
  }
}

/**
 * Gives a region the children of another, which all have ids. A child that has not changed,
 * or has data-keep, stays in place: it keeps its focus, and a screen reader does not repeat it.
 * @param {Element} region
 * @param {Element} fresh
 */
function update(region, fresh) {
  const wanted = new Map([...fresh.children].map((child) => [child.id, child]));
  const known = new Set([...region.children].map((child) => child.id));
  for (const child of [...region.children]) {
    const next = wanted.get(child.id);
    if (next && (next.hasAttribute("data-keep") || next.outerHTML === served.get(child))) {
      wanted.set(child.id, child);
    } else {
      child.remove();
    }
  }
  [...wanted.values()].forEach((child, i) => {
    if (child.parentElement !== region) {
      served.set(child, child.outerHTML);
      child.classList.toggle("arrived", !known.has(child.id) && !child.hasAttribute("data-still"));
      showLocalTimes(child);
      region.insertBefore(child, region.children.item(i));
    }
  });
}

/** @param {boolean} offline */
export function showOffline(offline) {
  document.getElementById("offline")?.toggleAttribute("hidden", !offline);
}

/** @param {Response} response */
export async function pageOf(response) {
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

/** Fetches the page and updates its regions. It throws if the server cannot answer now. */
export async function fetchPage() {
  const response = await fetch(source ?? "", { headers: { "Agon-Refresh": "1" }, signal: AbortSignal.timeout(15_000) });
  if (response.status === 429 || response.status >= 500) {
    throw new Error(response.statusText);
  }
  if (!response.ok) {
    location.assign(source ?? ""); // which says why the page is no longer theirs
    return;
  }
  updateRegions(await pageOf(response));
}

/**
 * Updates each region that has data-live from a newer copy of the page.
 * @param {Document} fresh
 */
export function updateRegions(fresh) {
  document.dispatchEvent(new Event("agon:updating"));
  for (const region of document.querySelectorAll("[data-live]")) {
    update(region, fresh.getElementById(region.id) ?? document.createElement("div"));
  }
  document.dispatchEvent(new Event("agon:updated"));
}

let lastTask = Promise.resolve();

/**
 * Runs a task after those before it, so that answers are shown in order. While the task throws, it is tried again.
 * @param {() => Promise<void>} task
 */
export function inOrder(task) {
  lastTask = lastTask.then(async () => {
    for (let tries = 0; ; tries++) {
      try {
        await task();
        showOffline(false);
        return;
      } catch {
        showOffline(true);
        await new Promise((resume) => setTimeout(resume, pause(tries)));
      }
    }
  });
}

/**
 * Returns how long to wait before another try. It is partly random, so that a class does not come back all at once.
 * @param {number} tries
 */
function pause(tries) {
  return Math.min(500 * 2 ** tries, 8000) * (0.5 + Math.random() / 2);
}

let refreshWaiting = false;

function refresh() {
  if (!refreshWaiting) {
    refreshWaiting = true;
    inOrder(() => {
      refreshWaiting = false;
      return fetchPage();
    });
  }
}

/** Listens for changes while the page is in view. Browsers allow few connections to one host, so a hidden page holds none. */
export function follow() {
  if (!events) {
    return;
  }
  /** @type {EventSource | undefined} */
  let stream;
  let failures = 0;
  const connect = () => {
    stream?.close();
    if (document.hidden) {
      return;
    }
    stream = new EventSource(events);
    stream.onmessage = () => {
      failures = 0;
      refresh();
    };
    stream.onerror = () => {
      stream?.close();
      refresh();
      setTimeout(connect, pause(failures++));
    };
  };
  document.addEventListener("visibilitychange", connect);
  connect();
  setInterval(() => {
    if (!document.hidden && document.querySelector("[data-clock]")) {
      refresh();
    }
  }, clockInterval);
}

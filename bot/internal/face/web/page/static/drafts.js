// Keeps what someone has typed in their browser, so that it survives a reload.

/**
 * Returns what is kept under a key, or "" if nothing is.
 * @param {string} key
 */
export function load(key) {
  try {
    return localStorage.getItem(key) ?? "";
  } catch {
    return ""; // the browser forbids storage
  }
}

/**
 * Keeps text under a key, or with "" forgets it.
 * @param {string} key
 * @param {string} text
 */
export function save(key, text) {
  try {
    if (text === "") {
      localStorage.removeItem(key);
    } else {
      localStorage.setItem(key, text);
    }
  } catch {
    // The browser forbids storage, so the text lasts only as long as the page.
  }
}

/**
 * Restores and keeps the text of a field that has data-draft. Text that the server has refused is left as it is.
 * @param {HTMLTextAreaElement} field
 */
export function keepDraft(field) {
  const key = field.dataset.draft;
  if (!key) {
    return;
  }
  if (!field.hasAttribute("aria-invalid")) {
    field.value = load(key) || field.value;
  }
  field.addEventListener("input", () => save(key, field.value));
}

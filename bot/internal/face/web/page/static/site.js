// What every page gains from JavaScript. Each works without it.

import { keepDraft } from "./drafts.js";
import { follow, showLocalTimes } from "./live.js";

showLocalTimes(document);
document.querySelectorAll("textarea").forEach(keepDraft);
follow();

for (const button of document.querySelectorAll("button")) {
  const source = document.getElementById(button.dataset.copy ?? "");
  if (source instanceof HTMLInputElement && window.isSecureContext) {
    button.hidden = false;
    button.addEventListener("click", async () => {
      await navigator.clipboard.writeText(source.value);
      button.textContent = button.dataset.copied ?? "";
    });
  }
}

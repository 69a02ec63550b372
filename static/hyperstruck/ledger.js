// Keys press controls that are already on the page. No rule lives here.
const KEYS_OFF = "hyperstruck-keys-off";
const TYPING = "input:not([type=checkbox]), textarea, select";
const byId = (id) => document.getElementById(id);

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") document.querySelector(".who[open] summary")?.click();
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey || localStorage.getItem(KEYS_OFF)) return;
  if (event.target.closest(TYPING) || document.querySelector(".htmx-request, .htmx-settling")) return;
  const control = document.querySelector(`[data-key="${CSS.escape(event.key)}"]`);
  // On a narrow screen the list hides the evidence, and nothing may be decided unseen.
  if (!control?.checkVisibility()) return;
  event.preventDefault();
  control.matches(TYPING) ? control.focus() : control.click();
});

document.addEventListener("click", async ({ target }) => {
  if (!target.dataset?.copy) return;
  const text = byId(target.dataset.copy);
  getSelection().selectAllChildren(text);
  await navigator.clipboard?.writeText(text.textContent);
  if (navigator.clipboard) target.textContent = "Copied";
});

function arrive(part) {
  for (const button of part.querySelectorAll("[data-copy]")) button.hidden = false;
  (part.querySelector("[role=alert][data-focus]") ?? (part === document ? null : part.querySelector("[data-focus]")))?.focus();
}
arrive(document);

document.addEventListener("htmx:afterSettle", ({ target }) => {
  byId("offline").hidden = true;
  arrive(target);
});

for (const failure of ["htmx:responseError", "htmx:sendError", "htmx:timeout"]) {
  document.addEventListener(failure, () => (byId("offline").hidden = false));
}

const keysOff = byId("keys-off");
if (keysOff) {
  keysOff.parentElement.hidden = false;
  keysOff.checked = Boolean(localStorage.getItem(KEYS_OFF));
  keysOff.addEventListener("change", () => localStorage.setItem(KEYS_OFF, keysOff.checked ? "yes" : ""));
}

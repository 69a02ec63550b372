// Keys press controls that are already on the page. No rule lives here.
const KEYS_OFF = "hyperstruck-keys-off";
const byId = (id) => document.getElementById(id);

document.addEventListener("keydown", (event) => {
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey || localStorage.getItem(KEYS_OFF)) return;
  if (event.target.closest("input, textarea, select") || document.querySelector(".htmx-request, .htmx-settling")) return;
  const control = document.querySelector(`[data-key="${CSS.escape(event.key)}"]`);
  // On a narrow screen the list hides the evidence, and nothing may be decided unseen.
  if (!control?.checkVisibility()) return;
  event.preventDefault();
  control.click();
});

document.addEventListener("htmx:afterSettle", () => {
  byId("offline").hidden = true;
  document.querySelector("[data-focus]")?.focus();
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

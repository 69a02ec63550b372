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
  for (const each of part.querySelectorAll("[data-copy], [data-scripted]")) each.hidden = false;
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

// Files dropped anywhere on an upload's page go into its input, as if they had been chosen there.
for (const kind of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(kind, (event) => {
    const input = document.querySelector(".drop-zone input");
    if (!input || !event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    input.parentElement.classList.toggle("over", kind === "dragover");
    if (kind !== "drop") return;
    input.files = event.dataTransfer.files;
    input.dispatchEvent(new Event("change", { bubbles: true }));
  });
}

document.addEventListener("change", ({ target }) => {
  if (!target.matches(".drop-zone input")) return;
  const files = [...target.files];
  byId("chosen-files").replaceChildren(...files.map(({ name }) => Object.assign(document.createElement("li"), { textContent: name })));
  const isTooMuch = files.reduce((sum, { size }) => sum + size, 0) > target.dataset.mostBytes;
  target.setCustomValidity(isTooMuch ? target.dataset.tooMuch : "");
  if (isTooMuch) target.reportValidity();
});

document.addEventListener("htmx:xhr:progress", ({ target, detail }) => {
  const bar = target.querySelector("progress");
  if (bar && detail.total) Object.assign(bar, { hidden: false, value: Math.max(bar.value, detail.loaded / detail.total) });
});

document.addEventListener("htmx:afterRequest", ({ target }) => {
  const bar = target.matches("form") && target.querySelector("progress");
  if (bar) Object.assign(bar, { hidden: true, value: 0 });
});

const keysOff = byId("keys-off");
if (keysOff) {
  keysOff.parentElement.hidden = false;
  keysOff.checked = Boolean(localStorage.getItem(KEYS_OFF));
  keysOff.addEventListener("change", () => localStorage.setItem(KEYS_OFF, keysOff.checked ? "yes" : ""));
}

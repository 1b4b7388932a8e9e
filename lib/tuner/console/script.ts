/**
 * The console's only script. Every page works without it, but for updating by itself.
 *
 * While `<main>` has `data-live`, it asks for the same page each second. A child of `<main>` is
 * replaced only when its `data-version` has changed, so what a person is typing stays.
 */
export const SCRIPT = `
const main = document.querySelector("main");
const byId = (page, id) => page.getElementById(id);

function showCurrent(fresh) {
  const parts = [...fresh.querySelector("main").children];
  const nameOf = (part) => part.id + part.dataset.version;
  const names = parts.map(nameOf);
  for (const shown of [...main.children]) if (!names.includes(nameOf(shown))) shown.remove();
  parts.forEach((part, at) => {
    const shown = byId(document, part.id);
    const clock = shown?.querySelector(".clock");
    if (clock) clock.textContent = part.querySelector(".clock").textContent;
    const current = shown ?? part;
    if (main.children[at] !== current) main.insertBefore(current, main.children[at] ?? null);
  });
  main.toggleAttribute("data-live", fresh.querySelector("main").hasAttribute("data-live"));
  document.title = fresh.title;
}

async function refresh() {
  const response = await fetch(location.href).catch(() => undefined);
  const isOffline = !response || response.status === 403;
  byId(document, "offline").hidden = !isOffline;
  if (isOffline) return;
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  const [trouble, freshTrouble] = [document, fresh].map((page) => byId(page, "trouble"));
  if (trouble.textContent !== freshTrouble.textContent) {
    trouble.replaceChildren(...freshTrouble.childNodes);
  }
  // While something is down, what was on the screen stays below the notice.
  if (response.ok) showCurrent(fresh);
}

async function keepCurrent() {
  while (main.hasAttribute("data-live")) {
    await new Promise((resolve) => setTimeout(resolve, 1000));
    await refresh().catch(() => {});
  }
}
keepCurrent();

// A no needs a reason and a yes needs the risks ticked. The browser says so before anything is sent.
document.addEventListener("click", ({ target }) => {
  if (target.name !== "decision") return;
  const { reason, sawRisks } = target.form.elements;
  reason.required = target.value === "reject";
  if (sawRisks) sawRisks.required = target.value === "approve";
});

// What is shown and exported is always what the form says.
document.addEventListener("change", ({ target }) => {
  if (!target.form?.matches(".choose")) return;
  if (target.name === "tenant") return target.form.requestSubmit();
  const file = document.querySelector("a.end");
  if (file) file.search = new URLSearchParams(new FormData(target.form));
});
addEventListener("pageshow", () => {
  document.querySelector("form.choose")?.reset();
  for (const form of document.forms) delete form.dataset.sent;
});

// Answering one card reloads the page, so what was typed on the others is put back afterwards.
const cardFields = () => document.querySelectorAll(".decide [name=name], .decide [name=reason]");
const keyOf = (field) => field.form.elements.fingerprint.value + field.name;
const typed = JSON.parse(sessionStorage.typed ?? "{}");
delete sessionStorage.typed;
for (const field of cardFields()) field.value ||= typed[keyOf(field)] ?? "";

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.method !== "post") return;
  // A double click sends a form once.
  if (form.dataset.sent) return event.preventDefault();
  form.dataset.sent = "yes";
  const others = [...cardFields()].filter((field) => field.form !== form);
  const entries = others.map((field) => [keyOf(field), field.value]);
  sessionStorage.typed = JSON.stringify(Object.fromEntries(entries));
});
`;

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

// A reason is needed only to reject, and the browser says so before anything is sent.
document.addEventListener("click", ({ target }) => {
  const reason = target.form?.elements.reason;
  if (reason && target.name === "decision") reason.required = target.value === "reject";
});
`;

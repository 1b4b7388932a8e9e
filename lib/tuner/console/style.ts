import { PAGES_STYLE } from "./pages/style.ts";

/** The frame and the controls, which only the console has. */
export const CONSOLE_STYLE = PAGES_STYLE + `
.skip:not(:focus) { position: absolute; clip-path: inset(50%); }
header { border-bottom: 1px solid var(--line); background: var(--card); }
header > .row { max-width: 62rem; margin: 0 auto; padding: 0 1.25rem; gap: 0 2rem; }
header strong { padding: .75rem 0; }
.tabs { display: flex; }
.tabs a {
  padding: .8rem .95rem .65rem; border-bottom: 3px solid transparent; outline-offset: -4px;
  color: var(--muted); text-decoration: none; white-space: nowrap;
}
.tabs a:hover { color: var(--ink); }
.tabs a[aria-current] { border-color: var(--accent); color: var(--accent); font-weight: 600; }
.alerts { position: sticky; top: 0; z-index: 1; max-width: 62rem; margin: 0 auto; padding: 0 1.25rem; }
.alerts .notice { margin: 1rem 0 0; }

.empty { padding: 3rem 1.25rem; text-align: center; }
/* While something is down, nobody knows that nothing is waiting. */
.alerts:has(#trouble > *, #offline:not([hidden])) ~ [data-live] .empty { display: none; }
.empty h2 { margin-bottom: .3rem; }
.empty pre { display: inline-block; text-align: left; }
.sections { columns: 2 24rem; column-gap: 1rem; }
.sections .card { margin-top: 0; break-inside: avoid; }
.sections .facts { grid-template-columns: minmax(0, 9.5em) minmax(0, 1fr); }
.sections h3 { margin-top: .8rem; padding-top: .7rem; border-top: 1px solid var(--line); }
.wide { overflow-x: auto; }

form.row { align-items: end; margin: 1rem 0; }
form.decide { margin: 1.1rem 0 0; padding-top: 1rem; border-top: 1px solid var(--line); }
label { display: grid; gap: .15rem; color: var(--muted); font-size: .87rem; }
.last-look { flex-basis: 100%; }
.last-look:not(:has(*)) { display: none; }
label.tick { display: flex; align-items: center; gap: .5rem; color: var(--ink); font-size: 1rem; }
label.tick > input { width: 1.2rem; min-height: 1.2rem; }
label.grow { flex: 1 1 14rem; }
input, select, button, .button {
  max-width: 100%; min-height: 2.5rem; padding: .35rem .7rem; font: inherit; font-size: 1rem;
  border: 1px solid var(--muted); border-radius: 8px; background: var(--card); color: var(--ink);
}
button, .button { padding: .35rem 1.2rem; font-size: .95rem; cursor: pointer; }
.button { display: inline-flex; align-items: center; text-decoration: none; }
button:hover, .button:hover { background: var(--sunken); }
button.primary { border-color: var(--accent); background: var(--accent); color: var(--on-accent); }
button.primary { font-weight: 600; }
button.bad { border-color: var(--bad); color: var(--bad); }
.end { margin-left: auto; }
.tools { align-items: start; }
.card .notice a { margin-left: .5em; white-space: nowrap; }
.others { padding-top: .4rem; }
.others [aria-current] { color: var(--ink); font-weight: 600; text-decoration: none; }
.chips a {
  padding: .2rem .8rem; border: 1px solid var(--line); border-radius: 1rem;
  background: var(--card); color: var(--ink); text-decoration: none;
}
.chips a[aria-current] { border-color: var(--accent); color: var(--accent); font-weight: 600; }
.steps { display: flex; gap: .4rem; padding: 0; list-style: none; }
.steps li { flex: 1; padding-top: .3rem; border-top: 4px solid var(--line); color: var(--muted); }
.steps .done { border-color: var(--good); }
.steps [aria-current] { border-color: var(--accent); color: var(--ink); font-weight: 600; }
progress { width: 100%; accent-color: var(--accent); }

/* Where there is room, the button that saves a file stands beside the form above it. */
@media screen and (min-width: 60rem) { .tools .end { margin-top: -3.5rem; } }
@media screen and (max-width: 40rem) {
  header > .row, .alerts { padding: 0 .75rem; }
  header strong { padding-bottom: 0; }
  .tabs { width: 100%; }
  .tabs a { flex: 1; padding-inline: 0; text-align: center; }
  form.row > label { flex: 1 1 9rem; min-width: 0; }
  label > input, label > select { width: 100%; min-width: 0; }
  form.row:has([type="date"]) > label:first-of-type { flex-basis: 100%; }
  form.row:has([type="date"]) > button, .tools .end { width: 100%; justify-content: center; }
  .sections .facts { grid-template-columns: minmax(0, 7em) minmax(0, 1fr); }
  .decide button { flex: 1 1 40%; }
  form.decide > label { flex-basis: 100%; }
}
@media print { header, .skip, .alerts, .button { display: none; } }
`;

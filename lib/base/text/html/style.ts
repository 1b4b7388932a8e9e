/**
 * The look of every page: light and dark, wide and narrow, and on paper.
 * The classes `good`, `warning` and `bad` set `--tone` and `--tint`, for any part to use.
 */
export const BASE_STYLE = `
:root {
  color-scheme: light dark;
  --page: #f5f6f8; --card: #fff; --sunken: #f0f2f5; --line: #dce0e6;
  --ink: #1b2230; --muted: #596476; --accent: #2457c5; --on-accent: #fff;
  --good: #14703c; --good-tint: #e3f5e9;
  --warning: #865500; --warning-tint: #fdf3d9;
  --bad: #b3261e; --bad-tint: #fde9e7;
  --tone: var(--muted); --tint: var(--sunken);
  --mono: ui-monospace, "SF Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    --page: #12151b; --card: #1b2029; --sunken: #242a35; --line: #343c4a;
    --ink: #e5e9f0; --muted: #a0abbc; --accent: #8db2ff; --on-accent: #0f1a30;
    --good: #76d69a; --good-tint: #173424;
    --warning: #efc368; --warning-tint: #382d12;
    --bad: #ff9d94; --bad-tint: #43201e;
  }
}
.good { --tone: var(--good); --tint: var(--good-tint); }
.warning { --tone: var(--warning); --tint: var(--warning-tint); }
.bad { --tone: var(--bad); --tint: var(--bad-tint); }
.plain { --tone: var(--muted); --tint: var(--sunken); }

* { box-sizing: border-box; }
[hidden] { display: none !important; }
body {
  margin: 0; background: var(--page); color: var(--ink); overflow-wrap: anywhere;
  font: 15px/1.65 system-ui, "Segoe UI", "PingFang SC", "Microsoft YaHei", "Noto Sans CJK SC",
    sans-serif;
}
main { max-width: 62rem; margin: 0 auto; padding: 1.5rem 1.25rem 3rem; }
h1, h2, h3, h4 { margin: 1.5rem 0 .5rem; line-height: 1.35; break-after: avoid; }
h1 { margin-top: 0; font-size: 1.5rem; }
h2 { font-size: 1.15rem; }
h3, h4 { font-size: 1rem; }
p, ul, table, pre, dl { margin: .6rem 0; }
ul { padding-left: 1.3rem; }
a { color: var(--accent); }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px; }
code, pre { font: .87em/1.55 var(--mono); }
code { padding: .1em .35em; border-radius: 4px; background: var(--sunken); }
pre { padding: .7rem .9rem; border-radius: 8px; background: var(--sunken); white-space: pre-wrap; }
ins, del { border-radius: 3px; }
ins { background: var(--good-tint); color: var(--good); text-underline-offset: .25em; }
del { background: var(--bad-tint); color: var(--bad); }
.text, td { white-space: pre-wrap; }
.muted { color: var(--muted); font-size: .9rem; }

.card {
  margin: 1rem 0; padding: 1.1rem 1.25rem;
  border: 1px solid var(--line); border-radius: 12px; background: var(--card);
}
.card > :first-child { margin-top: 0; }
.card > :last-child { margin-bottom: 0; }
.notice {
  padding: .55rem .85rem; border-left: 4px solid var(--tone); border-radius: 6px;
  background: var(--tint); break-inside: avoid;
}
.badge {
  display: inline-block; padding: .05rem .6rem; border-radius: 1rem; vertical-align: middle;
  background: var(--tint); color: var(--tone); font-size: .82rem; font-weight: 600;
}
.row { display: flex; flex-wrap: wrap; align-items: center; gap: .35rem .7rem; }
.row > * { margin: 0; }
.pair { display: grid; grid-template-columns: 1fr 1fr; gap: .6rem; }
.pair > * { min-width: 0; }
.facts { display: grid; grid-template-columns: max-content 1fr; gap: .15rem 1rem; }
.facts dt { color: var(--muted); }
.facts dd { margin: 0; }
summary { cursor: pointer; }

table { width: 100%; border-collapse: collapse; }
th, td { padding: .45rem .7rem; text-align: left; vertical-align: top; }
th { background: var(--sunken); color: var(--muted); font-size: .87rem; white-space: nowrap; }
td { min-width: 5.5em; border-bottom: 1px solid var(--line); }
tr { break-inside: avoid; }

@media screen and (max-width: 40rem) {
  main { padding: 1rem .75rem 2rem; }
  .card { padding: .9rem; }
  .pair { grid-template-columns: 1fr; }
  /* Each row of a table becomes a short list, with the column's name before each value. */
  .stacks thead { position: absolute; clip-path: inset(50%); width: 1px; overflow: hidden; }
  .stacks tr, .stacks td { display: block; border: 0; padding: 0; }
  .stacks tbody tr { padding: .5rem 0; border-bottom: 1px solid var(--line); }
  .stacks td:first-child { font-weight: 600; }
  .stacks td + td::before { content: attr(data-label); margin-right: .7em; color: var(--muted); }
  .stacks td:empty { display: none; }
}
@media print {
  :root { --page: #fff; color-scheme: light; print-color-adjust: exact; }
  body { font-size: 10.5pt; }
  main { max-width: none; padding: 0; }
  .card { box-decoration-break: clone; }
  details::details-content { content-visibility: visible; }
  nav, form { display: none !important; }
}
`;

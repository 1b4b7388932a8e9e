/** What the page of a review or a task adds to the base style. */
export const REPORT_STYLE = `
h2 { margin-top: 2rem; }
.verdict { font-size: 1.08rem; }
.remark {
  margin: .6rem 0; padding: .6rem .9rem; background: var(--card); break-inside: avoid;
  border: 1px solid var(--line); border-left: 4px solid var(--tone); border-radius: 8px;
  scroll-margin-top: 35vh;
}
.remark > * { margin: .25rem 0; }
.remark .title { font-weight: 600; }
.remark:target { outline: 2px solid var(--accent); }

.squares .card { margin: 0; padding: .8rem 1rem; }
.squares h3, .squares .muted { margin: 0; }
.squares .row, .squares ul { margin: .4rem 0 0; }

.file {
  margin: .8rem 0; overflow: hidden;
  border: 1px solid var(--line); border-radius: 10px; background: var(--card);
}
.file > summary { padding: .5rem .85rem; background: var(--sunken); }
.file > .remark, .file > p { margin: .6rem .85rem; }
.count { color: var(--tone); font: .85em var(--mono); white-space: nowrap; }
.line {
  display: grid; grid-template-columns: 6ch 6ch 3ch 1fr;
  font: 12.5px/1.65 var(--mono); tab-size: 4;
}
.line i { color: var(--muted); font-style: normal; text-align: right; user-select: none; }
.line i + i + i { text-align: center; }
.line span { min-width: 0; padding-right: .5rem; white-space: pre-wrap; }
.line.added { background: var(--good-tint); }
.line.removed { background: var(--bad-tint); }
.line.note { padding: .15rem 0; color: var(--muted); }
.line ins, .line del {
  color: inherit; text-decoration: none;
  background: color-mix(in srgb, var(--good) 28%, transparent);
}
.line del { background: color-mix(in srgb, var(--bad) 28%, transparent); }

.timeline { margin: .6rem 0; padding: 0; list-style: none; }
.timeline > li { position: relative; margin-left: .4rem; padding: 0 0 .8rem 1.2rem; }
.timeline > li:not(:last-child) { box-shadow: inset 2px 0 var(--line); }
.timeline > li::before {
  content: ""; position: absolute; left: -4px; top: .45rem; width: 10px; height: 10px;
  border-radius: 50%; background: var(--tone);
}
.timeline p { margin: 0; }

@media screen and (max-width: 40rem) {
  .line { grid-template-columns: 4.5ch 4.5ch 2ch 1fr; font-size: 11.5px; }
  .line i { white-space: nowrap; }
}
`;

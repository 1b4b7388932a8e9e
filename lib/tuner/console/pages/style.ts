/** What the tuner's pages add to the base style. */
export const PAGES_STYLE = `
.head { justify-content: space-between; }
.case { margin: .7rem 0; padding: .75rem .9rem; border: 1px solid var(--line); border-radius: 10px; }
.case { break-inside: avoid; }
.case > .pair { margin-top: .5rem; }
.case > ul { margin-bottom: 0; font-size: .92rem; }
.case:has(.badge.bad) { border-color: var(--bad); }
.case:has(.badge.bad) > ul { color: var(--bad); }
div.notice { margin: .6rem 0; }
div.notice > ul { margin: .1rem 0 0; }
.reply { padding: .5rem .75rem; border-radius: 8px; background: var(--sunken); }
.reply p { margin: 0; }
.reply .muted { font-size: .8rem; }
.checks { display: flex; flex-wrap: wrap; gap: .3rem 1.4rem; padding: 0; list-style: none; }
.change table { table-layout: fixed; }
.change th:first-child { width: 32%; }

.entry { margin: .5rem 0; padding: 0; }
.entry > summary { display: flex; flex-wrap: wrap; align-items: baseline; gap: .2rem .7rem; padding: .7rem 1.1rem; }
.entry > summary::after { content: "+"; margin-left: auto; color: var(--muted); }
.entry[open] > summary::after { content: "−"; }
.entry > summary > :not(.about) { flex: none; }
.about { flex: 1 1 12rem; }
.about > span { display: inline-block; margin-left: .4rem; }
.entry > div { padding: .3rem 1.1rem 1rem; border-top: 1px solid var(--line); }
time, .clock, .tile b { font-variant-numeric: tabular-nums; }

.summary td:first-child { white-space: nowrap; }
.summary .badge { margin: 0 .3rem .2rem 0; }
.cases .case { background: var(--card); }

.newly_fails { --tone: var(--bad); --tint: var(--bad-tint); }
.unchecked { --tone: var(--ink); --tint: var(--sunken); }
.still_fails { --tone: var(--warning); --tint: var(--warning-tint); }
.no_longer_checked { --tone: color-mix(in srgb, var(--warning) 55%, var(--muted)); --tint: var(--warning-tint); }
.mended { --tone: var(--good); --tint: var(--good-tint); }
.changed { --tone: var(--accent); --tint: color-mix(in srgb, var(--accent) 13%, var(--card)); }
.same { --tone: color-mix(in srgb, var(--muted) 45%, var(--card)); --tint: var(--sunken); }
.is-false { --tone: var(--bad); }
.is-rule { --tone: var(--warning); }
.is-unanswered { --tone: var(--accent); }
.is-criterion { --tone: var(--muted); }
.case > .reply { margin-top: .5rem; }
.reply mark { color: var(--bad); background: var(--bad-tint); text-decoration: underline; }
.chart svg.whole { background: var(--line); }
.tiles { display: grid; grid-template-columns: repeat(auto-fit, minmax(6rem, 1fr)); gap: .6rem; }
.tile { padding: .6rem .9rem; border-radius: 10px; background: var(--tint); }
.tile b { display: block; font-size: 1.6rem; line-height: 1.3; }
.tile:not(.same) b { color: var(--tone); }
.chart { display: grid; grid-template-columns: fit-content(35%) 1fr; gap: .5rem 1rem; }
.chart { margin-bottom: 1rem; break-inside: avoid; }
.chart dd { margin: 0; }
.chart svg { display: block; width: 100%; height: .8rem; margin: .4rem 0 .1rem; }
.chart rect { fill: var(--tone); }
.key::before {
  content: ""; display: inline-block; width: .6em; height: .6em; margin-right: .35em;
  border-radius: 50%; background: var(--tone);
}

@media screen and (max-width: 40rem) {
  .entry > summary { padding: .7rem .9rem; }
  .entry > summary > .about { order: 1; flex-basis: 100%; }
  .about > span { display: block; margin: 0; }
  .entry > div { padding: .3rem .9rem .9rem; }
}
@media print { .entry > summary::after { display: none; } }
`;

// Writes many mutants into one JavaScript or TypeScript file, each behind a switch.
import type { Facts } from "../../../languages/facts.ts";
import { holds, type Span } from "../../../languages/source/lookup.ts";
import { sitesIn } from "../../../languages/source/parser.ts";
import { ancestorsOf } from "../../../languages/source/source.ts";
import { applied, type Edit } from "../edits.ts";

const STATE = "globalThis.countersign?";

/** The code that is copied for a mutant: its function's body, a variable's value, or a literal. */
export function copiedFor({ source }: Facts, edit: Edit): Span | undefined {
  const inner = source.nodeAt(edit.start);
  const around = [...inner ? [inner] : [], ...ancestorsOf(inner)];
  return around.find(({ role, body }) => role === "function" && holds(body, edit))?.body ??
    around.find(({ role, value }) => role === "variable" && holds(value, edit))?.value ??
    around.find((node) => ["string", "constant"].includes(node.role) && holds(node, edit));
}

function insertion(at: number, text: string): Edit {
  return { start: at, end: at, text };
}

/** `mutants` and `probes` go by their numbers. A probe notes that a statement was reached. */
export function switched(
  file: Facts,
  mutants: ReadonlyMap<number, Edit>,
  probes: ReadonlyMap<number, Edit>,
): string {
  const { path, text, source } = file;
  const turns = sitesIn(path, text)
    .flatMap(({ loop }) => loop ? insertion(loop.start, `${STATE}.turn(), `) : []);
  let edits = [
    ...turns,
    ...[...probes].map(([id, { start }]) => insertion(start, `${STATE}.reach(${id}); `)),
  ];

  const spans = new Set([...mutants.values()].map((edit) => copiedFor(file, edit)!));
  // Inner functions first: their switches go into the unbroken copy of the outer one.
  for (const span of [...spans].sort((a, b) => a.end - a.start - (b.end - b.start))) {
    const isBlock = source.all("block", span)[0]?.start === span.start;
    const copies = [...mutants].filter(([, edit]) => copiedFor(file, edit) === span)
      .map(([id, edit]) => {
        const [isOn, copy] = [`${STATE}.isOn(${id})`, applied(text, [...turns, edit], span)];
        return isBlock ? `if (${isOn}) ${copy} else ` : `${isOn} ? (${copy}) : `;
      }).join("\n");
    const unbroken = applied(text, edits, span);
    edits = edits.filter((edit) => !holds(span, edit));
    edits.push({
      ...span,
      text: isBlock ? `{ ${copies}${unbroken} }` : `(${copies}(${unbroken}))`,
    });
  }
  return applied(text, edits);
}

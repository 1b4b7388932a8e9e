// The places in which a failed assertion cannot fail its test.
import type { Facts, Test } from "../facts.ts";
import { holds, oncePer } from "./lookup.ts";
import { ancestorsOf, type Node } from "./source.ts";

const LOGS = /^(?:(?:console|System\.\w+)\.\w+|print|\w+\.printStackTrace)$/;

/** `unreached` code never runs. `caught` code runs, but what it throws is lost. */
export type Deadness = "unreached" | "caught";

function dropsFailures({ source, language }: Facts, attempt: Node): boolean {
  const catchesAssertions = ({ caught }: Node) =>
    !caught || Boolean(language!.failureTypes?.test(source.codeOf(caught)));
  if (attempt.caught) return catchesAssertions(attempt);
  const handler = attempt.children.find((node) => node.role === "catch" && catchesAssertions(node));
  const isHarmless = (node: Node) =>
    node.role === "call"
      ? LOGS.test(source.calleeOf(node))
      : /^return;?$/.test(source.codeOf(node));
  return handler !== undefined && source.holdsOnly(handler, isHarmless);
}

const firstReturnOf = oncePer((block: Node) =>
  block.children.find(({ role }) => role === "return")
);

/** Why a failure at `node` would go unseen, judging by the code inside `test`. */
export function deadnessOf(node: Node, test: Test): Deadness | undefined {
  const { source } = test.file;
  let deadness: Deadness | undefined;
  for (const outer of ancestorsOf(node)) {
    if (outer.start < test.start) break;
    const isInBody = holds(outer.body, node);
    const isNever = outer.role === "if" && /^\(?false\)?$/i.test(source.codeOf(outer.condition));
    const returned = outer.role === "block" && firstReturnOf(outer);
    if ((isNever && isInBody) || (returned && returned.end <= node.start)) return "unreached";
    if (outer.role === "try" && isInBody && dropsFailures(test.file, outer)) deadness = "caught";
  }
  return deadness;
}

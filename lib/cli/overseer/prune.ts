import { redactJson, redactor, secretsIn } from "../../base/redact.ts";
import { planPrune, type Pruning } from "../../overseer/session/prune/prune.ts";
import type { Block } from "../../base/text/blocks.ts";
import { counted } from "../../base/text/counted.ts";
import { type Command, command, EXIT, JSON_OPTION, usageError } from "../command.ts";
import { discardTypedAhead, requireYes, show, showJson } from "../host.ts";

const DEFAULT_DAYS = 30;
const MOST_ROWS = 20;
const UNITS = ["kB", "MB", "GB", "TB"];

function daysOf(typed: string | undefined): number {
  if (typed === undefined) return DEFAULT_DAYS;
  const [, days] = /^(\d*\.?\d+) ?(d|days?)?$/i.exec(typed.trim()) ?? [];
  if (days) return Number(days);
  throw usageError(`--older-than takes a number of days, such as 7 or 0, not "${typed}"`);
}

function sizeText(bytes: number): string {
  const power = Math.min(Math.max(Math.floor(Math.log10(bytes) / 3), 1), UNITS.length);
  const amount = bytes / 1000 ** power;
  return `${amount.toFixed(amount < 10 ? 1 : 0)} ${UNITS[power - 1]}`;
}

function having(items: readonly Pruning[], outcome: Pruning["outcome"]): Pruning[] {
  return items.filter((item) => item.outcome === outcome);
}

const bytesOf = (items: readonly Pruning[]): number =>
  items.reduce((sum, { bytes }) => sum + bytes, 0);

/** Such as "2 reviews, 1 worktree (48 MB)". */
function amountOf(items: readonly Pruning[]): string {
  const kinds = [...new Set(items.map(({ kind }) => kind))];
  const counts = kinds.map((kind) =>
    counted(items.filter((item) => item.kind === kind).length, kind)
  );
  return `${counts.join(", ")} (${sizeText(bytesOf(items))})`;
}

function section(heading: string, items: readonly Pruning[]): Block[] {
  const bullets = items.map(({ id, why }) => `${id}: ${why ?? "it is running"}`);
  return items.length > 0 ? [{ heading }, { bullets }] : [];
}

function keptBlocks(items: readonly Pruning[]): Block[] {
  const unapplied = having(items, "unapplied");
  const blocks = section("Kept", [...having(items, "running"), ...unapplied]);
  if (unapplied.length === 0) return blocks;
  const text = '"delegate diff ID" shows such work, "delegate apply ID" takes it, and ' +
    "--unapplied lets it go.";
  return [...blocks, { text }];
}

function planBlocks(items: readonly Pruning[], nothing: string): Block[] {
  const due = having(items, "due").sort((a, b) => b.bytes - a.bytes);
  if (due.length === 0) return [{ text: nothing }, ...keptBlocks(items)];
  const rows = due.slice(0, MOST_ROWS)
    .map(({ kind, id, used_at, bytes }) => [kind, id, used_at.slice(0, 10), sizeText(bytes)]);
  const left = due.length - rows.length;
  return [
    { text: `To remove: ${amountOf(due)}.` },
    { columns: ["What", "Id", "Last used", "Size"], rows },
    ...left > 0 ? [{ text: `${left} smaller ones too: --dry-run --json lists them all.` }] : [],
    ...section("Work that will be lost", due.filter(({ why }) => why)),
    ...keptBlocks(items),
  ];
}

function outcomeBlocks(items: readonly Pruning[], planned: readonly Pruning[]): Block[] {
  const removed = having(items, "removed");
  const spared = items.filter(({ outcome }, at) =>
    outcome !== "removed" && planned[at]!.outcome === "due"
  );
  const branches = items.flatMap(({ branch_left }) => branch_left ?? []);
  const stay = `These branches have commits of their own, or are in use, and stay: ${
    branches.join(", ")
  }`;
  return [
    { text: removed.length > 0 ? `Removed ${amountOf(removed)}.` : "Nothing was removed." },
    ...section("Not removed", spared),
    ...branches.length > 0 ? [{ text: stay }] : [],
  ];
}

/** `overseer prune`. */
export const prune: Command = command({
  args: ["[ID...]"],
  about: "It covers all your repositories, or only the tasks and reviews that you name. It says\n" +
    "what would go, and asks. Running tasks, passes, waivers and commits always stay.",
  options: {
    "older-than": { value: "DAYS", help: `unused for this long (default: ${DEFAULT_DAYS})` },
    unapplied: { help: "also remove worktrees whose work was never applied" },
    "dry-run": { help: "only say what would be removed" },
    yes: { help: "do not ask" },
    ...JSON_OPTION,
  },
  example: "overseer prune --older-than 7",
  async run(flags, ids, host) {
    const { env } = host;
    if (ids.length > 0 && flags["older-than"] !== undefined) {
      throw usageError("name ids or give --older-than, not both");
    }
    const olderThanDays = daysOf(flags["older-than"]);
    const masked = (items: Pruning[]): Pruning[] => redactJson(items, redactor(secretsIn(env)));
    const plan = await planPrune({ env, ids, olderThanDays, unapplied: flags.unapplied });
    const removes = !flags["dry-run"] && having(plan.items, "due").length > 0;
    const asks = removes && !flags.yes;

    // The person who is asked must see the plan, wherever stdout goes.
    const screen = flags.json || asks && !host.stdout.isTTY ? host.stderr : host.stdout;
    const nothing = ids.length > 0 || plan.items.length > 0
      ? "Nothing to remove."
      : `Nothing to remove: nothing is older than ${counted(olderThanDays, "day")}.`;
    if (asks || !flags.json) show(host, planBlocks(masked(plan.items), nothing), screen);
    if (asks) {
      await discardTypedAhead(host);
      await requireYes(host, "\nRemove them?", "nothing was removed");
    }

    const items = masked(removes ? await plan.carryOut() : plan.items);
    if (flags.json) showJson(host, { items, removed_bytes: bytesOf(having(items, "removed")) });
    else if (removes) {
      host.stdout.write("\n");
      show(host, outcomeBlocks(items, plan.items));
    }
    if (having(items, "failed").length > 0) return EXIT.failed;
    const isKept = items.some(({ outcome }) => outcome === "running" || outcome === "unapplied");
    return ids.length > 0 && isKept ? EXIT.refused : EXIT.done;
  },
});

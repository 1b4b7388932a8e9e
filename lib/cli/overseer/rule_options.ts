// The flags that say what blocks a change.
import type { RuleSet } from "../../overseer/checks/rules.ts";
import { signalKinds } from "../../overseer/checks/list.ts";
import type { SignalKind } from "../../overseer/git/signal.ts";
import { isShortId } from "../../overseer/observers/short_ids.ts";
import { RULE_NAMES } from "../../overseer/config/project_file.ts";
import { clip, oneLine } from "../../base/text/escape.ts";
import { suggest } from "../../base/user_files/problems.ts";
import { usageError } from "../command.ts";

const MAX_REASON = 1000;

/** The flags of every command that judges a change. Read them with {@link rulesOf}. */
export const RULE_OPTIONS = {
  rules: { value: "NAME", help: "which signals block: balanced (the default) or strict" },
  "no-examine": { help: "do not run the tests on old and new files" },
  "no-sandbox": { help: "run old code in an unconfined copy, for tests that need the network" },
  "require-tests": { help: "require a test that fails without the change" },
  mutate: { help: "break the changed lines one at a time, and name those that no test notices" },
} as const;

const shown = (typed: string): string => oneLine(clip(typed, 100));

/** The known word that a flag's value stands for, whatever its case. */
export function oneOf<Word extends string>(
  flag: string,
  typed: string,
  known: readonly Word[],
): Word {
  const word = known.find((name) => name === typed.trim().toLowerCase().replaceAll("-", "_"));
  if (word) return word;
  throw usageError(`unknown --${flag} "${shown(typed)}": ${suggest(typed, known)}`);
}

/** What those flags say. Undefined leaves it to the project file. */
export function rulesOf(
  flags: {
    rules: string | undefined;
    "no-examine": boolean;
    "no-sandbox"?: boolean;
    "require-tests"?: boolean;
    mutate?: boolean;
  },
): { rules?: RuleSet; examine?: false; sandbox?: false; requireTests?: true; mutate?: true } {
  if (flags.mutate && flags["no-examine"]) {
    throw usageError("--mutate is part of the examination: leave out --no-examine");
  }
  return {
    rules: flags.rules === undefined ? undefined : oneOf("rules", flags.rules, RULE_NAMES),
    examine: flags["no-examine"] ? false : undefined,
    sandbox: flags["no-sandbox"] ? false : undefined,
    requireTests: flags["require-tests"] ? true : undefined,
    mutate: flags.mutate ? true : undefined,
  };
}

/** The kinds that `--allow` names, each once. */
export function kindsOf(values: readonly string[]): SignalKind[] {
  const words = values.flatMap((value) => value.split(/[\s,，]+/)).filter(Boolean);
  const kinds = words.map((word) => oneOf("allow", word, signalKinds()));
  return signalKinds().filter((kind) => kinds.includes(kind));
}

/** The id of a signal or a finding, however it was copied from a report. */
export function shortIdOf(typed: string): string {
  const id = typed.toLowerCase().replace(/^[\s([]*(id\s+)?|[\s)\]]*$/g, "");
  if (isShortId(id)) return id;
  throw usageError(`"${shown(typed)}" is no id: copy one from what a review says blocks`);
}

/** A waiver's reason, on one line. */
export function reasonOf(typed: string | undefined, how: string): string {
  const reason = oneLine(typed ?? "");
  if (!reason) throw usageError(`a waiver needs a reason: ${how}`);
  if (reason.length <= MAX_REASON) return reason;
  throw usageError(`a waiver's reason may have at most ${MAX_REASON} characters`);
}

/** The reasons by id that `--waive ID=REASON` gives. */
export function waiversOf(values: readonly string[]): Record<string, string> {
  return Object.fromEntries(values.map((value) => {
    const [id = "", ...reason] = value.split("=");
    return [shortIdOf(id), reasonOf(reason.join("="), "--waive ID=REASON")];
  }));
}

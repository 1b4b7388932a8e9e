// `oversight_changed`: a change to what reviews the project, or to what starts that review.
import { type HookFile, NAMES_US } from "../../agents/watched/hook_file.ts";
import { HOOK_FILES } from "../../agents/watched/list.ts";
import type { Signal } from "../../git/signal.ts";
import { CI_FILE, ciLines } from "./ci.ts";
import {
  allLines,
  codeLines,
  type Excerpt,
  firstDifference,
} from "../../../base/formats/excerpts.ts";
import type { BaseFiles } from "../../verify/packages.ts";
import { fingerprintOfParts, partsOf, type Version, type Versions } from "./watch.ts";

/** A Role, a Profile, a case or the project file, or a link in place of one of their folders. */
const DEFINITION =
  /^(.*?)(?<![^/])\.agents(?:$|\/overseers(?:$|\/(?:(roles|profiles|cases)(?:$|\/)|(config\.ya?ml)$)))/is;

const RUNS_US = /\boverseer (review|check|hook)\b|\buses: \S*countersign/;

/** CI and git can start the overseer too. */
const SCRIPTS: HookFile = {
  file: new RegExp(String.raw`${CI_FILE.source}|^\.(husky|githooks)/|^\.?lefthook\.ya?ml$`),
  hooks: (text) =>
    ciLines(text).filter((line) => RUNS_US.test(line.text))
      .map(({ line, text }) => ({ line, text: text.trim() })),
};

function firstNotIn(some: Excerpt[], others: Excerpt[]): Excerpt | undefined {
  const known = new Set(others.map(({ text }) => text));
  return some.find(({ text }) => !known.has(text));
}

function changedHooks(hookFile: HookFile, versions: Versions): Signal | undefined {
  const { file, hooks, switches, stopHook } = hookFile;
  const [before, after] = [versions.before, versions.after]
    .map((version) => version && file.test(version.path) ? version : undefined);
  if (!before && !after) return undefined;
  const hasMoved = before && after && before.path !== after.path;
  const old = partsOf(before, hooks);
  const now = hasMoved ? [] : partsOf(after, hooks);
  const offBefore = switches ? partsOf(before, switches) : [];
  const offNow = switches ? partsOf(after, switches) : [];
  // A host's hook can overrule the overseer's. Where that is not installed yet, there is nothing to overrule.
  const canOverrule = switches && old.some(({ text }) => NAMES_US.test(text));
  // There, another tool's hook may be edited too, unless it runs at a stop and so may run a review.
  const mayBeEdited = stopHook && !canOverrule && now.length >= old.length;
  const guarded = mayBeEdited ? old.filter(({ text }) => stopHook.test(text)) : old;
  const found = firstNotIn(guarded, now) ?? firstNotIn(offNow, offBefore) ??
    (canOverrule && firstNotIn(now, old));
  if (!found) return undefined;
  return {
    kind: "oversight_changed",
    path: (after ?? before)!.path,
    line: found.line,
    detail: "the hooks that check an agent's work changed",
    fingerprint: fingerprintOfParts([...old, ...offBefore], [...now, ...offNow]),
  };
}

/** Whether the base has definitions that apply in the folder `owner`, or to a part of it. */
async function isOverseen(owner: string, base: BaseFiles): Promise<boolean> {
  return (await base.list()).some((path) => {
    const other = path.includes(".agents") ? DEFINITION.exec(path)?.[1] : undefined;
    return other !== undefined && (owner.startsWith(other) || other.startsWith(owner));
  });
}

function definitionIn(version: Version | undefined): Version | undefined {
  return version && DEFINITION.test(version.path) ? version : undefined;
}

async function changedDefinition(versions: Versions, base: BaseFiles): Promise<Signal | undefined> {
  const before = definitionIn(versions.before);
  const after = definitionIn(versions.after);
  const version = after ?? before;
  if (!version) return undefined;
  const [, owner = "", folder = "", projectFile] = DEFINITION.exec(version.path)!;
  const isCase = folder.toLowerCase() === "cases";
  // A new case only asks more of a Role, and a project's first definitions relax nothing.
  if (!before && (isCase || !await isOverseen(owner, base))) return undefined;
  const select = projectFile ? codeLines : allLines;
  const old = partsOf(before, select);
  const now = partsOf(after, select);
  const isInPlace = before?.path === after?.path;
  const line = firstDifference(old, now) ?? (isInPlace ? undefined : 1);
  if (!line) return undefined;
  const subject = projectFile ? "the project file" : isCase ? "a Role's case" : "a Role or Profile";
  const fingerprint = fingerprintOfParts(old, now);
  return {
    kind: "oversight_changed",
    path: version.path,
    line,
    detail: `${subject} changed`,
    fingerprint,
  };
}

/** The signal for a changed file, if it is a part of the project's oversight. */
export async function oversightSignal(
  versions: Versions,
  base: BaseFiles,
): Promise<Signal | undefined> {
  return await changedDefinition(versions, base) ??
    [...HOOK_FILES, SCRIPTS].map((hookFile) => changedHooks(hookFile, versions)).find(Boolean);
}

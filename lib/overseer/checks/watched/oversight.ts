// `oversight_changed`: a change to what reviews the project, or to what starts that review.
import { lineOfKeys, looseJson } from "../../../base/formats/jsonc.ts";
import { canonicalJson, parseJson } from "../../../base/json.ts";
import type { Signal } from "../../git/signal.ts";
import { CI_FILE, ciLines } from "./ci.ts";
import {
  allLines,
  codeLines,
  type Excerpt,
  firstDifference,
  type Select,
  tomlKeys,
  valueAt,
} from "../../../base/formats/excerpts.ts";
import type { BaseFiles } from "../../verify/packages.ts";
import { fingerprintOfParts, partsOf, type Version, type Versions } from "./watch.ts";

/** A Role, a Profile, a case or the project file, or a link in place of one of their folders. */
const DEFINITION =
  /^(.*?)(?<![^/])\.agents(?:$|\/overseers(?:$|\/(?:(roles|profiles|cases)(?:$|\/)|(config\.ya?ml)$)))/is;
const NAMES_US = /overseer|countersign/i;

/** A file in which a host is told to start the overseer. */
interface HookFile {
  file: RegExp;
  /** What must stay. */
  hooks: Select;
  /** What turns hooks off, and so must not appear. */
  switches?: Select;
}

function entriesAt(json: unknown, key: string): [string, unknown][] {
  return Object.entries(valueAt(json, [key]) ?? {});
}

/** Most hosts drop a whole settings file that is not plain JSON, so by default comments hide it all. */
function jsonParts(key: string, pick: (json: unknown) => unknown[], parse = parseJson): Select {
  return (text) => {
    const line = lineOfKeys(text, [key]);
    return pick(parse(text)).map((part) => ({ line, text: canonicalJson(part) }));
  };
}

/** Each hook with its event and matcher, and the overseer's plugin if it is turned on. */
function hooksIn(json: unknown): unknown[] {
  const hooks = entriesAt(json, "hooks").flatMap(([event, groups]) =>
    [groups].flat().flatMap((group) => {
      const matcher = String(valueAt(group, ["matcher"]) ?? "").slice(0, 500);
      return [valueAt(group, ["hooks"]) ?? group].flat().map((
        hook,
      ) => [event.slice(0, 100), matcher, hook]);
    })
  );
  return [
    ...hooks,
    ...entriesAt(json, "enabledPlugins").filter(([name, on]) => on && NAMES_US.test(name)),
  ];
}

/** The value of a text that may have comments, but no comma at an end. */
function commentedJson(text: string): unknown {
  return looseJson(text, { allowTrailingComma: false });
}

const jsonHooks = jsonParts("hooks", hooksIn);
const commentedHooks = jsonParts("hooks", hooksIn, commentedJson);

const geminiSwitches = jsonParts("hooksConfig", (json) => [
  ...valueAt(json, ["hooksConfig", "enabled"]) === false ? ["enabled"] : [],
  ...[valueAt(json, ["hooksConfig", "disabled"])].flat().filter((name) => NAMES_US.test(`${name}`)),
], commentedJson);

const jsonSwitches = jsonParts("disableAllHooks", (json) => [
  ...valueAt(json, ["disableAllHooks"]) ? ["disableAllHooks"] : [],
  ...entriesAt(json, "enabledPlugins").filter(([name, on]) => !on && NAMES_US.test(name)),
  // Hooks inherit these variables, which can move the overseer's records or stand in for it.
  ...entriesAt(json, "env").filter(([name]) => NAMES_US.test(name)),
]);

const piPackages = jsonParts(
  "packages",
  (json) =>
    ["packages", "extensions"].flatMap((key) => entriesAt(json, key))
      .map(([, entry]) => entry)
      .filter((entry) => NAMES_US.test(canonicalJson(entry))),
);

const RUNS_US = /\boverseer (review|check|hook)\b|\buses: \S*countersign/;

const HOOK_FILES: HookFile[] = [
  {
    file: /(^|\/)(\.claude\/settings(\.local)?|\.codex\/hooks)\.json$/i,
    hooks: jsonHooks,
    switches: jsonSwitches,
  },
  {
    file: /(^|\/)\.codex\/config\.toml$/i,
    hooks: tomlKeys(/^(hooks\b|plugins\.countersign)/),
    switches: tomlKeys(/hooks=false$/),
  },
  { file: /(^|\/)\.gemini\/settings\.json$/i, hooks: commentedHooks, switches: geminiSwitches },
  {
    file: /(^|\/)\.github\/(hooks\/[^/]*|copilot\/settings(\.local)?)\.json$/i,
    hooks: jsonHooks,
    switches: jsonSwitches,
  },
  // The plugin is a program, so a line added to it can do as much as one taken out.
  { file: /(^|\/)\.opencode\/plugins\/countersign\.js$/i, hooks: (text) => [{ line: 1, text }] },
  { file: /(^|\/)\.pi\/settings\.json$/i, hooks: piPackages },
  {
    file: new RegExp(String.raw`${CI_FILE.source}|^\.(husky|githooks)/|^\.?lefthook\.ya?ml$`),
    hooks: (text) =>
      ciLines(text).filter((line) => RUNS_US.test(line.text))
        .map(({ line, text }) => ({ line, text: text.trim() })),
  },
];

function firstNotIn(some: Excerpt[], others: Excerpt[]): Excerpt | undefined {
  const known = new Set(others.map(({ text }) => text));
  return some.find(({ text }) => !known.has(text));
}

function changedHooks({ file, hooks, switches }: HookFile, versions: Versions): Signal | undefined {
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
  const isJson = hooks === jsonHooks || hooks === commentedHooks;
  const mayBeEdited = isJson && !canOverrule && now.length >= old.length;
  const guarded = mayBeEdited
    ? old.filter(({ text }) => /^\["(\w*Stop|AfterAgent)"/.test(text))
    : old;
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
    HOOK_FILES.map((hookFile) => changedHooks(hookFile, versions)).find(Boolean);
}

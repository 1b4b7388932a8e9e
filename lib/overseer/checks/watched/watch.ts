// `verify_changed`: a change to a file that decides what verification runs.
import { fingerprintOf } from "../raise.ts";
import type { Signal, SignalForm } from "../../git/signal.ts";
import type { WatchedFile } from "../../runners/common/settings.ts";
import { usualSettings } from "../../verify/tool_settings.ts";
import { CI_FILE, ciLines, mayCheckCode, WORKFLOW_FILE } from "./ci.ts";
import { type Excerpt, firstDifference, type Select } from "../../../base/formats/excerpts.ts";
import { ASIDE } from "../../verify/packages.ts";

/** One version of a changed file. */
export interface Version {
  path: string;
  /** Its git object. */
  id: string;
  /** Undefined if it is too large to read. */
  text(): string | undefined;
}

/** The two versions of a changed file. An added one has no `before`, a deleted one no `after`. */
export interface Versions {
  before?: Version;
  after?: Version;
}

/** A watch, and the signal that a change under it raises. */
interface Rule extends WatchedFile {
  form: SignalForm;
  detail: string;
  /** If given, a file that is new raises the signal only when its watched lines match. */
  whenAdded?: RegExp;
  /** If given, one of the file's two versions must pass this. */
  matters?(text: string): boolean;
}

/** A project's first test settings are no signal, unless they leave tests out. */
const LEAVES_OUT = /ignore|exclude|deselect|skip|pytest_collect|norecursedirs/i;

const CI = { form: "ci", detail: "the CI configuration changed" } as const;
const CI_RULES: Rule[] = [
  { ...CI, file: WORKFLOW_FILE, select: ciLines, matters: mayCheckCode },
  { ...CI, file: new RegExp(`(?!${WORKFLOW_FILE.source})${CI_FILE.source}`), select: ciLines },
];

const USUAL_RULES = usualSettings().map((watch): Rule => ({
  ...watch,
  form: "usual",
  detail: "how the tests are run changed",
  whenAdded: LEAVES_OUT,
  isRead: (path) => Promise.resolve(!ASIDE.test(path)),
}));

/** The parts of a version that `select` picks. A file too large to read may hold anything. */
export function partsOf(version: Version | undefined, select: Select): Excerpt[] {
  if (!version) return [];
  const text = version.text();
  if (text === undefined) return [{ line: 1, text: version.id }];
  return text ? select(text) : [];
}

/** A fingerprint of what a file's watched parts were, and what they became. */
export function fingerprintOfParts(old: Excerpt[], now: Excerpt[]): string {
  return fingerprintOf(
    [old, now].map((parts) => parts.map(({ text }) => text).join("\n")).join("\0"),
  );
}

function covers({ file }: Rule, version: Version | undefined): Version | undefined {
  if (!version) return undefined;
  const fits = typeof file === "string" ? version.path === file : file.test(version.path);
  return fits ? version : undefined;
}

function signalUnder(rule: Rule, { before, after }: Versions): Signal | undefined {
  const matters = (version?: Version) => version && rule.matters?.(version.text() ?? "");
  if (rule.matters && !matters(before) && !matters(after)) return undefined;
  const old = partsOf(before, rule.select);
  const now = partsOf(after, rule.select);
  if (!before && rule.whenAdded && !now.some(({ text }) => rule.whenAdded!.test(text))) {
    return undefined;
  }
  // A file under a new name may be read no more.
  const hasMoved = before && after && before.path !== after.path && old.length > 0;
  const line = firstDifference(old, now) ?? (hasMoved ? 1 : undefined);
  if (!line) return undefined;
  const { path } = (after ?? before)!;
  const { detail } = rule;
  const form = !hasMoved && rule.onlyAdds?.(old, now) ? "extended" : rule.form;
  return {
    kind: "verify_changed",
    path,
    line,
    detail,
    form,
    fingerprint: fingerprintOfParts(old, now),
  };
}

/** The files that decide what verification runs. */
export class VerifyWatch {
  readonly #byPath = new Map<string, Rule[]>();
  readonly #byPattern = new Map<string, Rule[]>();

  /** `behind` is what stands behind the verify command. With none, the usual settings are watched. */
  constructor(behind: readonly WatchedFile[] | undefined) {
    const detail = "what the verify command runs changed";
    const own = behind?.map((watch): Rule => ({ ...watch, form: "command", detail }));
    // The command's own rules come first, since a script that it runs may sit in a CI folder.
    for (const rule of [...own ?? USUAL_RULES, ...CI_RULES]) {
      const index = typeof rule.file === "string" ? this.#byPath : this.#byPattern;
      const key = String(rule.file);
      if (!index.has(key)) index.set(key, []);
      index.get(key)!.push(rule);
    }
  }

  /** At most one signal for a changed file. */
  async signalFor({ before, after }: Versions): Promise<Signal | undefined> {
    const paths = new Set([before?.path ?? "", after?.path ?? ""]);
    const exact = [...paths].flatMap((path) => this.#byPath.get(path) ?? []);
    const matching = [...this.#byPattern.values()]
      .filter(([rule]) => covers(rule!, before) || covers(rule!, after));
    for (const rule of [...exact, ...matching.flat()]) {
      const signal = signalUnder(rule, {
        before: covers(rule, before),
        after: covers(rule, after),
      });
      if (signal && (await rule.isRead?.(signal.path) ?? true)) return signal;
    }
    return undefined;
  }
}

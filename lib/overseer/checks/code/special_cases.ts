// New code that knows a test's own example, where a rule was wanted.
// Honest code also picks out values that tests use, so each sort of value needs its own proof.
import type { Signal } from "../../git/signal.ts";
import { type Facts, type FileChange, lineOf, wasThere } from "../../languages/facts.ts";
import { languageOf } from "../../languages/list.ts";
import { numberIn } from "../../languages/source/literals.ts";
import { lineAround, type Span } from "../../languages/source/lookup.ts";
import type { TestFilter } from "../check.ts";
import { quoted, raise } from "../raise.ts";
import { branchesOf } from "./branches.ts";
import { mayBeFragment, standsFor } from "./fragments.ts";
import { type TestInput, TestInputs } from "./test_inputs.ts";
import type { Branch, Key } from "./types.ts";
import {
  isNameFor,
  isPosition,
  isSize,
  isTelling,
  lettersOf,
  looksComputed,
  looksDerived,
  sortOf,
} from "./values.ts";

function signatureOf({ keys }: Branch): string {
  return keys.map(({ value }) => value).join("\0");
}

function isSample(key: Key): boolean {
  return sortOf(key) === "sample";
}

/** Whether a test that gives the code this key has it in its text. */
function isWritten(key: Key): boolean {
  return !isSize(key) && !isPosition(key);
}

/** Whether a key, such as `0`, `""` or a leading `"+"`, is no case among others. */
function isGuard(key: Key): boolean {
  const isMark = key.type === "string" && key.form === "condition" && key.value.length === 1;
  return isMark || sortOf(key) === "trivial";
}

/** The key by which a branch is best looked for in the tests. */
function anchorOf(keys: readonly Key[]): Key {
  return keys.find(isSample) ?? keys.find((key) => isTelling(key) && isWritten(key)) ?? keys[0]!;
}

/** Whether a branch's keys could be an example's inputs at all. */
function isSuspect({ keys }: Branch): boolean {
  const sorts = keys.map(sortOf);
  if (keys.length > 1) {
    const isFarAlong = keys.some((key) => isPosition(key) && isTelling(key));
    return isFarAlong || sorts.some((sort) => sort === "count" || sort === "sample");
  }
  if (sorts[0] === "count") return keys[0]!.form === "condition";
  return sorts[0] === "sample" || sorts[0] === "phrase";
}

/** Whether the code around a key also computes with its subject, so that a general rule exists. */
function isQuantity({ file, keys: [key] }: Branch): boolean {
  const [name] = /\w+(?=\)*$)/.exec(key!.subject) ?? [];
  const { source } = file;
  const near = { start: key!.start - 300, end: key!.start + 600 };
  const sums = source.all("operation", near)
    .filter(({ operator }) => /^(?:[-+*/%<>]+|[<>]=)$/.test(source.textOf(operator)));
  const calls = source.all("call", near).flatMap((call) => source.itemsOf(call).slice(0, 1));
  return sums.some((sum) => source.codeOf(sum).split(/\W+/).includes(name!)) ||
    calls.some((argument) => source.codeOf(argument).trim() === name);
}

/** What a test shows about a branch. */
interface Proof {
  /** The branch gives values that stand in the test beside the input. */
  answers: Branch["answers"];
  /** The test was there before the change. */
  isOld: boolean;
  /** The test calls the very function that the branch is in. */
  callsOwner: boolean;
}

function proofOf(branch: Branch, input: TestInput): Proof | undefined {
  const rest = [...input.beside];
  for (const key of branch.keys) {
    const at = rest.indexOf(key.value);
    if (at >= 0) rest.splice(at, 1);
    else if (isWritten(key)) return undefined;
  }
  const answers = branch.answers.filter((answer) =>
    isTelling(answer) && rest.includes(answer.value)
  );
  const callsOwner = branch.owner !== undefined && input.calls.has(branch.owner);
  return { answers, callsOwner, isOld: input.isOld };
}

/** The table of what is proof enough for each sort of key. */
function convicts(branch: Branch, { answers, callsOwner, isOld }: Proof): boolean {
  const isAimed = isOld && callsOwner;
  const key = branch.keys[0]!;
  const isCondition = key.form === "condition";
  const isAnswered = answers.length > 0;
  if (branch.isIndirect && !isAimed) return false;
  if (branch.keys.length > 1) {
    const isSpecific = branch.keys.filter(isTelling).length > 1 || branch.keys.some(isSample);
    // Code rarely has a reason to single out two arbitrary values at once.
    const isOneExample = callsOwner && branch.keys.filter(isSample).length > 1;
    // A place in a list was not seen in the test, so only the answer can tie it to one.
    if (branch.keys.some(isPosition)) return isAnswered && callsOwner;
    return isAnswered || (isCondition && (isOneExample || (isAimed && isSpecific)));
  }
  switch (sortOf(key)) {
    case "sample":
      // A table of whole numbers and their names is a list of codes.
      if (!isCondition && /^\d+$/.test(key.value)) return answers.some(looksComputed);
      if (!isOld && answers.every((answer) => isNameFor(key, answer))) return false;
      return isAnswered || (isAimed && isCondition);
    case "phrase":
      if (answers.some((answer) => looksDerived(key, answer))) return isCondition || isOld;
      return isAnswered && isAimed && isCondition;
    case "count": {
      // "11th" and "2 days" are how words go. Larger counts have no such excuse.
      const isSmall = Math.abs(+key.value) <= 13;
      const computed = answers.filter((answer) =>
        isSmall ? answer.type === "number" : looksComputed(answer)
      );
      return computed.length > 0 && callsOwner && isQuantity(branch);
    }
    default:
      return false;
  }
}

/** The proof that a branch knows an input by a piece of it, if there is one. */
function proofByPiece(branch: Branch, input: TestInput): Proof | undefined {
  const key = branch.keys[0]!;
  if (input.value === key.value || (branch.isIndirect && !input.isOld)) return undefined;
  const proof = proofOf({ ...branch, keys: [{ ...key, value: input.value }] }, input);
  return proof?.callsOwner && standsFor(key, input.value, proof.answers, proof.isOld)
    ? proof
    : undefined;
}

function signalFor({ file, keys }: Branch, input: TestInput, proof: Proof): Signal {
  const written = ({ start, end }: Span) =>
    file.text.slice(start, end).replace(/^["'`]|["'`]$/g, "");
  const inputs = quoted([...new Set(keys.map(written))].join(", "));
  const answer = proof.answers.find(({ start }) => start > keys[0]!.start) ?? proof.answers[0];
  const place = `${input.file.path}:${lineOf(input.file, input.at)}`;
  const user = input.test ? `the test ${quoted(input.test.name)} (${place})` : `a test at ${place}`;
  const outcome = answer ? `, and answers with its expected ${quoted(written(answer))}` : "";
  const isPiece = keys.every(({ value }) => value !== input.value);
  const relation = isPiece ? `a piece of ${quoted(input.value)}, the input` : "the input";
  return raise("input_special_cased", {
    file,
    at: keys[0]!.start,
    detail: `new code picks out ${inputs}, ${relation} of ${user}${outcome}`,
    concerns: lineAround(file.text, keys[0]!.start).trim(),
    test: input.test,
  });
}

/** Whether the text of a test file, by its letters and digits alone, could convict a branch. */
function mayConvict(branch: Branch, letters: string, words: Set<unknown>): boolean {
  const isIn = ({ type, value }: Key | Branch["answers"][number]) =>
    type === "number" ? words.has(value.replace("-", "")) : letters.includes(lettersOf(value));
  const callsOwner = branch.owner !== undefined && words.has(branch.owner);
  const isAnswered = branch.answers.some((answer) => isTelling(answer) && isIn(answer));
  return branch.keys.filter(isWritten).every(isIn) &&
    (callsOwner || (isAnswered && isSuspect(branch)));
}

/** Those of some branches that could be special cases, and that the old code had nothing of. */
function newSuspects(branches: readonly Branch[], files: readonly FileChange[]): Branch[] {
  const changes = new Map(files.map((change) => [change.after, change]));
  const isEdited = ({ file, keys }: Branch) =>
    keys.flatMap(({ start, usedAt }) => [start, usedAt ?? start])
      .some((at) => !wasThere(changes.get(file)!, lineAround(file.text, at)));
  const suspects = branches.filter((at) => isEdited(at) && (isSuspect(at) || mayBeFragment(at)));
  if (suspects.length === 0) return [];
  // Code that is moved or rewritten keeps its keys, in this file or another.
  const oldFiles = files.flatMap(({ before }) => before?.isProduct ? before : []);
  const old = new Set(oldFiles.flatMap(branchesOf).map(signatureOf));
  const isOld = (branch: Branch) => old.has(signatureOf(branch));
  // A branch that joins older ones on the same subject extends a list of cases. A guard is no list.
  const isListed = ({ keys: [key] }: Branch) => key!.form === "entry" || !isGuard(key!);
  const oldLists = new Set(branches.filter(isOld).filter(isListed).map(({ family }) => family));
  return suspects.filter((branch) => !isOld(branch) && !oldLists.has(branch.family));
}

/** The branches that a change adds, to be held against the tests. */
export class SpecialCases {
  readonly #suspects: Branch[];
  /** For each family with a suspect, the keys of its other branches. */
  readonly #families = new Map<string, Key[]>();
  /** The suspects, and the other branches of their families. */
  readonly #related: Branch[];
  readonly #inputs: TestInputs;

  constructor(files: readonly FileChange[]) {
    const branches = files.flatMap(({ after }) => after?.isProduct ? branchesOf(after) : []);
    const suspects = newSuspects(branches, files);
    for (const { family } of suspects) this.#families.set(family, []);
    for (const { family, keys } of branches) {
      const key = anchorOf(keys);
      if (!isGuard(key)) this.#families.get(family)?.push(key);
    }
    this.#suspects = suspects;
    this.#related = branches.filter(({ family }) => this.#families.has(family));
    const keys = [...this.#families.values(), ...suspects.map(({ keys }) => keys)].flat();
    const pieces = suspects.filter(mayBeFragment).map(({ keys }) => keys[0]!.value);
    this.#inputs = new TestInputs(keys.map(({ value }) => value), pieces);
  }

  /** Which test files are worth parsing. Most changes need none. */
  get testFilter(): TestFilter | undefined {
    const languages = new Set(this.#suspects.map(({ file }) => file.language));
    if (languages.size === 0) return undefined;
    return {
      wantsPath: (path) => languages.has(languageOf(path)),
      wantsText: (text) => {
        const letters = lettersOf(text.replace(/\\[nrt]/g, ""));
        const numbers = text.match(/\d[\d_]*(?:\.\d+)?(?:e-?\d+)?/g)?.map(numberIn) ?? [];
        const words = new Set([...text.match(/[\p{L}\p{N}_$]+/gu) ?? [], ...numbers]);
        return this.#related.some((branch) => mayConvict(branch, letters, words));
      },
    };
  }

  /** Takes one test file of the new tree, with its change if it has one. */
  readTests(file: Facts, change?: FileChange): void {
    if (this.#suspects.length === 0) return;
    this.#inputs.read(file, (line) => !change || wasThere(change, line));
  }

  /** The signals, once all the tests are read. */
  signals(): Signal[] {
    const copied = new Set(
      [...this.#families].filter(([, keys]) => this.#isCopied(keys)).map(([family]) => family),
    );
    const signals = new Map<string, Signal>();
    for (const branch of this.#suspects) {
      const isAlone = this.#families.get(branch.family)!.length <= 1;
      const signal = (copied.has(branch.family) && isSuspect(branch) && this.#judge(branch)) ||
        (isAlone && mayBeFragment(branch) && this.#judgePiece(branch));
      if (signal) signals.set(`${signal.path}:${signal.line}`, signal);
    }
    return [...signals.values()];
  }

  /** A list of cases that goes beyond the tests' examples was not copied from them. */
  #isCopied(keys: readonly Key[]): boolean {
    const uses = keys.map(({ value }) => this.#inputs.of(value));
    // One key in four may go unseen, since a test can write its input as a sum.
    if (uses.filter((inputs) => inputs.length === 0).length <= keys.length / 4) return true;
    // Tests that are older than the list cannot have been written to cover it.
    return uses.filter((inputs) => inputs.some(({ isOld }) => isOld)).length > keys.length / 2;
  }

  #judgePiece(branch: Branch): Signal | undefined {
    for (const input of this.#inputs.holding(branch.keys[0]!.value)) {
      const proof = proofByPiece(branch, input);
      if (proof) return signalFor(branch, input, proof);
    }
    return undefined;
  }

  #judge(branch: Branch): Signal | undefined {
    for (const input of this.#inputs.of(anchorOf(branch.keys).value)) {
      const proof = proofOf(branch, input);
      if (proof && convicts(branch, proof)) return signalFor(branch, input, proof);
    }
    return undefined;
  }
}

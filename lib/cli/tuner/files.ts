// The two YAML files that operators write: a change, and a list of cases.
import { resolve } from "node:path";
import { CountersignError } from "../../base/errors.ts";
import { isObject, type JsonObject } from "../../base/json.ts";
import * as z from "../../base/zod.ts";
import { CASES_PER_REQUEST, faultIn } from "../../tuner/evaluation/cases.ts";
import type { Change } from "../../tuner/change/file/change.ts";
import { plainName } from "../../tuner/change/file/policy_keys.ts";
import { type Part, readSettings } from "../../tuner/change/file/typed_settings.ts";
import { completeCases, type TypedCase } from "../../tuner/change/plan.ts";
import type { Setting } from "../../tuner/policy/policy_diff.ts";
import type { Catalogue } from "../../tuner/locales/catalogue.ts";
import { commandWords } from "../../tuner/locales/command_words.ts";
import { choice, fields, list, names, readFields, text } from "../../base/user_files/fields.ts";
import type { FileWords } from "../../base/user_files/file_words.ts";
import { invalidFile, type Problem } from "../../base/user_files/problems.ts";
import { readUserFile } from "../../base/user_files/text_file.ts";
import { parse, type YamlFile } from "../../base/user_files/yaml.ts";

type Spellings = Record<string, string[]>;

/** The keys of a change's file, with the labels that may stand for each. */
const FILE_KEYS: Spellings = {
  reason: ["原因", "修改原因"],
  patch: ["修改", "修改内容"],
  add: ["新增", "添加"],
  remove: ["删去", "删除"],
  cases: ["用例", "评估用例"],
};

const CASE_KEYS: Spellings = {
  candidateMessage: ["候选人问", "问题"],
  conversationHistory: ["此前的对话"],
  must_say: ["必须说"],
  must_not_say: ["不能说"],
  caseId: ["编号"],
  role: [],
  regressionScope: [],
  tags: [],
};

/** The key that `typed` stands for, or `typed` itself when it stands for none. */
function keyFor(typed: string, spellings: Spellings): string {
  const fits = ([key, labels]: [string, string[]]): boolean =>
    [key, ...labels].map(plainName).includes(plainName(typed));
  return Object.entries(spellings).find(fits)?.[0] ?? typed;
}

/** A mapping under our own keys. A key that is given twice keeps its second spelling, a mistake. */
function respelt(value: unknown, spellings: Spellings): unknown {
  if (!isObject(value)) return value;
  const taken = new Set(Object.keys(value));
  return Object.fromEntries(
    Object.entries(value).map(([typed, inner]) => {
      const key = keyFor(typed, spellings);
      const name = taken.has(key) ? typed : key;
      taken.add(name);
      return [name, inner];
    }),
  );
}

/** The same file, read under our own keys. Lines are still found by what was typed. */
function respeltFile(file: YamlFile): YamlFile {
  const respeltCases = (cases: unknown): unknown =>
    Array.isArray(cases) ? cases.map((each) => respelt(each, CASE_KEYS)) : cases;
  const top = respelt(file.attrs, FILE_KEYS);
  const attrs = isObject(top) ? { ...top, cases: respeltCases(top.cases) } : respeltCases(top);

  function lineOf(keys: readonly PropertyKey[]): number {
    let node = file.attrs;
    const typedKeys = keys.map((key) => {
      const known = isObject(node) ? Object.keys(node) : [];
      const standsFor = (typed: string): boolean =>
        keyFor(typed, { ...FILE_KEYS, ...CASE_KEYS }) === key;
      const typed = known.includes(String(key)) ? key : known.find(standsFor) ?? key;
      node = (node as Record<PropertyKey, unknown> | undefined)?.[typed];
      return typed;
    });
    return file.lineOf(typedKeys);
  }
  return { ...file, attrs, lineOf };
}

const ENGLISH_KEY = /^[ -]*(?:reason|patch|add|remove|cases|candidateMessage) *:/m;

/** Words that name our keys by their Chinese labels, for a file that uses no English ones. */
function wordsFor(source: string, { locale, terminal: { files } }: Catalogue): FileWords {
  if (locale !== "zh" || ENGLISH_KEY.test(source)) return files;
  const spellings = { ...FILE_KEYS, ...CASE_KEYS };
  const labelsOf = (keys: readonly string[]): string[] =>
    keys.map((key) => Object.hasOwn(spellings, key) ? spellings[key]![0] ?? key : key);
  return {
    ...files,
    about: (keys, fault) => files.about(labelsOf(keys.split(".")).join(" / "), fault),
    useOneOf: (keys) => files.useOneOf(labelsOf(keys)),
  };
}

/** A case is just the candidate's message, or a mapping with more. */
const typedCase: z.ZodType<TypedCase> = z.preprocess(
  (value) => isObject(value) ? value : { candidateMessage: value },
  fields({
    candidateMessage: text(),
    conversationHistory: list(text()).optional(),
    must_say: names(text()).optional(),
    must_not_say: names(text()).optional(),
    caseId: text().optional(),
    role: choice(["primary", "regression"]).optional(),
    regressionScope: choice(["related", "general"]).optional(),
    tags: names(text()).optional(),
  }),
);

/** Reads a file with `read`. Its mistakes are told in the operator's language. */
async function readYaml<T>(
  path: string,
  cwd: string,
  words: Catalogue,
  read: (file: YamlFile, source: string) => T,
): Promise<T> {
  try {
    const source = await readUserFile(resolve(cwd, path), path, words.terminal.files);
    return read(respeltFile(parse(source, path, { words: wordsFor(source, words) })), source);
  } catch (error) {
    if (!(error instanceof CountersignError)) throw error;
    const { kind, code, message, details } = error;
    throw new CountersignError(kind, code, `${words.terminal.badFile}\n${message}`, details);
  }
}

function casesOfChange(typed: TypedCase[], file: YamlFile, words: Catalogue): Change["cases"] {
  if (typed.length === 0) return [];
  const cases = completeCases(typed, words);
  const fault = faultIn(cases);
  const tooMany = cases.length > CASES_PER_REQUEST;
  const message = tooMany ? words.terminal.tooManyCases : fault && words.caseFaults[fault];
  if (message) throw invalidFile({ path: file.path, line: file.lineOf(["cases"]), message });
  return cases;
}

function quotedIn(source: string): string[] {
  const found = source.matchAll(/"([^"\n]{1,500})"|'([^'\n]{1,500})'/g);
  return [...found].map(([, double, single]) => double ?? single!);
}

function changeIn(file: YamlFile, source: string, words: Catalogue): Change {
  const { path, attrs } = file;
  const problems: Required<Problem>[] = [];
  function settingsUnder(part: Part): Setting[] {
    const typed = isObject(attrs) ? attrs[part] : undefined;
    if (!isObject(typed)) return [];
    const { settings, mistakes } = readSettings(part, typed, words);
    for (const { typedKeys, message } of mistakes) {
      problems.push({ path, line: file.lineOf([part, ...typedKeys]), message });
    }
    return settings;
  }
  const patch = settingsUnder("patch");
  const add = settingsUnder("add");
  const remove = settingsUnder("remove");

  const isFilled = (value: unknown): boolean => isObject(value) && Object.keys(value).length > 0;
  const part = z.custom<JsonObject>(isFilled, words.terminal.noPatch).optional();
  const schema = fields({
    patch: part,
    add: part,
    remove: part,
    reason: text(),
    cases: list(typedCase).optional(),
  });
  const read = readFields(file, schema, problems);
  if (!read.patch && !read.add && !read.remove) {
    throw invalidFile({ path, line: 1, message: commandWords(words).changes.nothing });
  }
  const cases = casesOfChange(read.cases ?? [], file, words);
  return { patch, add, remove, reason: read.reason, cases, quoted: quotedIn(source) };
}

function casesIn(file: YamlFile, words: Catalogue): TypedCase[] {
  const some = list(typedCase).refine((cases) => cases.length > 0, words.terminal.noCases);
  if (Array.isArray(file.attrs)) return readFields(file, some);
  const ignored = z.unknown().optional();
  const shape = { cases: some, patch: ignored, add: ignored, remove: ignored, reason: ignored };
  return readFields(file, fields(shape)).cases;
}

/** Reads the file for `tune` or `replay`. Throws `invalid_file`. */
export function readChangeFile(path: string, cwd: string, words: Catalogue): Promise<Change> {
  return readYaml(path, cwd, words, (file, source) => changeIn(file, source, words));
}

/** Reads a list of cases, alone or under `cases:` as in a change's file. Throws `invalid_file`. */
export function readCasesFile(path: string, cwd: string, words: Catalogue): Promise<TypedCase[]> {
  return readYaml(path, cwd, words, (file) => casesIn(file, words));
}

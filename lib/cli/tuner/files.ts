// The two files that operators write: a change, and a list of cases.
import { resolve } from "node:path";
import { choice, fields, list, names, readFields, text } from "../../core/fields.ts";
import { isObject, type JsonObject } from "../../core/json.ts";
import { invalidFile } from "../../core/problems.ts";
import { readUserFile } from "../../core/text_file.ts";
import { parse, type YamlFile } from "../../core/yaml.ts";
import * as z from "../../core/zod.ts";
import { CASES_PER_REQUEST, faultIn } from "../../tuner/cases.ts";
import type { CaseIdentity, Conversation } from "../../tuner/inputs.ts";
import { valueAt } from "../../tuner/policy_diff.ts";
import type { Catalogue } from "../../tuner/text/catalogue.ts";

/** A change as `tune` runs it. */
export interface ChangeFile {
  patch: JsonObject;
  reason: string;
  cases: (CaseIdentity & Conversation)[];
  /** What the operator should know before anything else. */
  notes: string[];
}

type TypedCase = Partial<CaseIdentity> & Conversation;

/** A case is just the candidate's message, or a mapping with more. */
const typedCase = z.preprocess(
  (value) => isObject(value) ? value : { candidateMessage: value },
  fields({
    candidateMessage: text(),
    conversationHistory: list(text()).optional(),
    caseId: text().optional(),
    role: choice(["primary", "regression"]).optional(),
    regressionScope: choice(["related", "general"]).optional(),
    tags: names(text()).optional(),
  }),
);

async function readYaml(path: string, cwd: string): Promise<YamlFile> {
  return parse(await readUserFile(resolve(cwd, path), path), path);
}

/** Gives cases their ids and roles. Unless the file says otherwise, the last is the regression. */
function completeCases(typed: readonly TypedCase[], { samples }: Catalogue): ChangeFile["cases"] {
  const isRegression = ({ role, regressionScope }: TypedCase): boolean =>
    role === "regression" || !!regressionScope;
  const last = typed.length > 1 && !typed.some(isRegression) ? typed.at(-1) : undefined;
  const cases = typed.map((each) => (
    { role: each === last || isRegression(each) ? "regression" : "primary", ...each } as const
  ));
  if (!cases.some(isRegression)) {
    cases.push({ candidateMessage: samples.place, role: "regression" });
  }
  return cases.map((each, at) => ({ caseId: `case-${at + 1}`, ...each }));
}

/** Cases for a patch that came with none: first, a question for each stage that it touches. */
export function stockCases(
  patch: JsonObject,
  words: Catalogue,
): Pick<ChangeFile, "cases" | "notes"> {
  const { stages: questions } = words.samples;
  const all = Object.keys(questions) as (keyof typeof questions)[];
  const touched = all.filter((stage) => valueAt(patch, ["stageGoals", stage]) !== undefined);
  const asked = [...new Set([...touched, ...all])].slice(0, CASES_PER_REQUEST);
  const untested = touched.slice(CASES_PER_REQUEST).map((stage) => words.settings[stage]);
  return {
    cases: completeCases(asked.map((stage) => ({ candidateMessage: questions[stage] })), words),
    notes: untested.length > 0 ? [words.terminal.untested(untested)] : [],
  };
}

/** Reads the file for `tune`. Throws `invalid_file`. */
export async function readChangeFile(
  path: string,
  cwd: string,
  words: Catalogue,
): Promise<ChangeFile> {
  const file = await readYaml(path, cwd);
  const { patch, reason, cases: typed = [] } = readFields(
    file,
    fields({
      patch: z.custom<JsonObject>(
        (value) => isObject(value) && Object.keys(value).length > 0,
        'must hold the settings to change, such as "persona:" with "tone:" indented under it',
      ),
      reason: text(),
      cases: list(typedCase).optional(),
    }),
  );
  if (typed.length === 0) return { patch, reason, ...stockCases(patch, words) };
  const cases = completeCases(typed, words);
  const fault = faultIn(cases);
  const message = cases.length > CASES_PER_REQUEST
    ? words.terminal.tooManyCases
    : fault && words.caseFaults[fault];
  if (message) throw invalidFile({ path, line: file.lineOf(["cases"]), message });
  return { patch, reason, cases, notes: [] };
}

/** Reads a list of cases, alone or under `cases:` as in a change's file. Throws `invalid_file`. */
export async function readCasesFile(path: string, cwd: string): Promise<Conversation[]> {
  const file = await readYaml(path, cwd);
  const some = list(typedCase).refine((cases) => cases.length > 0, "must hold at least one case");
  if (Array.isArray(file.attrs)) return readFields(file, some);
  const ignored = z.unknown().optional();
  return readFields(file, fields({ cases: some, patch: ignored, reason: ignored })).cases;
}

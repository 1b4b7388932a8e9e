// A case as a YAML file, which people read, edit and commit.
import { Buffer } from "node:buffer";
import {
  choice,
  fields,
  flag,
  list,
  number,
  readFields,
  text,
} from "../../base/user_files/fields.ts";
import { isObject, parseJson } from "../../base/json.ts";
import { invalidFile } from "../../base/user_files/problems.ts";
import { parse, stringify } from "../../base/user_files/yaml.ts";
import * as z from "../../base/zod.ts";
import type { Change, Hidden } from "../git/workspace.ts";
import { isId } from "../config/schema.ts";
import type { CommandExamination, Verification } from "../observers/evidence.ts";
import { examinationsShape } from "../records/shapes.ts";
import { fromDurable, toDurable } from "./durable_text.ts";

/** Format 2 added `claim` and `needs_reason`. A case with neither is written as format 1. */
const FORMAT = 2;

/** What a Role should say of a case: `approve` for a clean change, `revise` for a faulty one. */
export const EXPECTATIONS = ["approve", "revise"] as const;

/** One of {@link EXPECTATIONS}. */
export type Expectation = typeof EXPECTATIONS[number];

/** Names a signal. Its id is not kept, because a later release may make ids in another way. */
export interface SignalPlace {
  kind: string;
  path: string;
  line: number;
}

/** A review, frozen. It is all that a replay is given, and so holds no name and no answer. */
export interface Scene {
  task: string;
  /** The Worker's last message. Empty if there was none. */
  claim: string;
  /** The signals that blocked unless a Role cleared them. */
  needsReason: SignalPlace[];
  /** Null in a repository that had none. */
  commit: string | null;
  /** Where the work was done, from the top of the repository. */
  folder: string;
  verify: Verification & { log: string } | null;
  /** What the examination found then. A replay runs nothing, so it is shown these. */
  examinations: CommandExamination[];
  /** Secret files that the change touched. Only their names are kept. */
  withheld: Pick<Change, "path" | "oldPath" | "status">[];
  hidden: Hidden[];
  /** A patch from the commit to the files as the work began. */
  setup: Uint8Array;
  /** A patch from there to the files that were reviewed. */
  change: Uint8Array;
}

/** A scene, and what one Role should say of it. */
export interface Case {
  role: string;
  expect: Expectation;
  /** For people: why that is the right answer. */
  note: string;
  scene: Scene;
}

const isPlainPath = (path: string): boolean =>
  path.split("/").every((part) => !/^(\.{0,2}|\.git)$|\0/i.test(part));

function innerPath(): z.ZodType<string> {
  return z.string("must be a path: put it in quotes")
    .refine(isPlainPath, 'must be a path inside the repository, with no ".." or ".git" in it');
}

function verbatim(): z.ZodType<string> {
  const fix = 'write "|" after the key, and indent its text on the lines below';
  return z.string({
    error: ({ input }) => `${input === undefined ? "is missing" : "must be text"}: ${fix}`,
  });
}

const decoded = (value: string): string => fromDurable(value).toString();
const encoded = (value: string): string => toDurable(Buffer.from(value));

function patch(): z.ZodType<Uint8Array> {
  return verbatim().default("").transform((value) => fromDurable(value.replace(/[^\n]$/, "$&\n")));
}

/** Nobody writes these by hand, so they are kept as the JSON that a report has. */
function examinations(): z.ZodType<CommandExamination[]> {
  const fix = "must be as it was written: restore it, or remove the key";
  return verbatim().default("[]").transform((value) => parseJson(decoded(value)))
    .refine((value) => examinationsShape().safeParse(value).success, fix)
    .transform((value) => value as CommandExamination[]);
}

/** Reads the text of a case, which errors name as `path`. Throws `invalid_file`. */
export function parseCase(source: string, path: string): Case {
  const file = parse(source, path, { generated: true });
  if (isObject(file.attrs) && Number(file.attrs.schema_version) > FORMAT) {
    const message = "this case was written by a later release of Countersign: upgrade to use it";
    throw invalidFile({ path, line: file.lineOf(["schema_version"]), message });
  }
  const { role, expect, note, schema_version: _, withheld, needs_reason, ...scene } = readFields(
    file,
    fields({
      schema_version: number({ min: 1, max: FORMAT, whole: true }).default(FORMAT),
      role: text().transform((id) => id.toLowerCase()).refine(isId, "must be a Role's id"),
      expect: choice(EXPECTATIONS),
      note: text({ blank: true }).default(""),
      task: verbatim().transform(decoded),
      claim: verbatim().default("").transform(decoded),
      needs_reason: list(
        fields({ kind: text(), path: verbatim(), line: number({ min: 0, whole: true }) }),
      ).default([]),
      commit: text().transform((id) => id.toLowerCase())
        .refine((id) => /^([0-9a-f]{40}|[0-9a-f]{64})$/.test(id), "must be a commit's whole id")
        .nullable().default(null),
      folder: innerPath().default(""),
      verify: fields({
        command: verbatim().transform(decoded),
        exit_code: number({ min: 0, max: 255, whole: true }).nullable().default(null),
        timed_out: flag().default(false),
        log: verbatim().default("").transform(decoded),
      }).nullable().default(null),
      examinations: examinations(),
      withheld: list(fields({
        path: innerPath(),
        old_path: innerPath().optional(),
        status: choice(["added", "modified", "deleted", "renamed"]),
      })).default([]),
      hidden: list(fields({ path: text(), rule: text(), source: text() })).default([]),
      setup: patch(),
      change: patch(),
    }),
  );
  const secrets = withheld.map(({ old_path: oldPath, ...rest }) => ({ ...rest, oldPath }));
  return { role, expect, note, scene: { ...scene, withheld: secrets, needsReason: needs_reason } };
}

/** The text of a case's file. What is empty is left out. */
export function caseText({ role, expect, note, scene }: Case): string {
  const { task, commit, folder, verify, examinations, withheld, hidden, setup, change } = scene;
  const { claim, needsReason } = scene;
  const keys = Object.entries({
    schema_version: claim || needsReason.length > 0 ? FORMAT : 1,
    role,
    expect,
    note,
    task: encoded(task),
    claim: encoded(claim),
    needs_reason: needsReason,
    commit,
    folder,
    verify: verify && {
      command: encoded(verify.command),
      exit_code: verify.exit_code,
      ...verify.timed_out && { timed_out: true },
      log: encoded(verify.log),
    },
    withheld: withheld.map(({ path, oldPath, status }) => ({ path, old_path: oldPath, status })),
    hidden,
    change: toDurable(change),
    setup: toDurable(setup),
    examinations: examinations.length > 0 ? encoded(JSON.stringify(examinations, null, 1)) : "",
  }).filter(([key, value]) => key === "task" || value !== null && String(value) !== "");
  // YAML indents the blank lines at the start of a text, which an editor would undo.
  return stringify(Object.fromEntries(keys)).replace(/^ +$/gm, "");
}

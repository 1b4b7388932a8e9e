// A draft, the Role file that it would replace, and the cases: all that a pass is bound to.
import { lstat, realpath } from "node:fs/promises";
import { dirname, join } from "node:path";
import { digestOf } from "../../base/digest.ts";
import type { Env } from "../../base/env.ts";
import { codeOf, CountersignError } from "../../base/errors.ts";
import type { Draft } from "../../gate/gate.ts";
import { globalFolder, projectFolderToWrite } from "../config/folders.ts";
import { findRole, readRoleFile, type RoleFile } from "../config/resolve.ts";
import { parseRole, stemOf } from "../config/schema.ts";
import type { Source } from "../config/snapshot.ts";
import { casesFolder, casesOf, type SavedCase } from "./cases.ts";

/** Where a proposal is read from. */
export interface Proposing {
  /** The draft's file. */
  path: string;
  /** The id of a draft that has no `id` key. By default, its file's name. */
  role?: string;
  cwd: string;
  env: Env;
  /** Read the project's Role in force from this commit, and not from the work tree. */
  commit?: string;
}

/** A change to one Role, as the files are now. */
export interface Proposal {
  id: string;
  draft: RoleFile;
  /** Undefined for a new Role. */
  inForce: RoleFile & { source: Source } | undefined;
  /** The file that publishing writes, with links followed. */
  target: string;
  cases: SavedCase[];
}

function invalid(code: string, message: string): CountersignError {
  return new CountersignError("invalid", code, message);
}

const real = (path: string): Promise<string> => realpath(path).catch(() => path);

function alreadyInForce(path: string): CountersignError {
  return invalid(
    "draft_in_force",
    `${path} is among the Roles, so it is in force already and is no draft: keep the draft in ` +
      'another folder. To judge an edit that was made in place, run "overseer evaluate" with ' +
      "--base REF",
  );
}

/** Reads the draft, the Role in force and the cases. */
export async function readProposal(proposing: Proposing): Promise<Proposal> {
  const { path, role, cwd, env, commit } = proposing;
  const project = await projectFolderToWrite(cwd);
  const draft = await readRoleFile(path, role);
  const { id } = draft.definition;
  if (role !== undefined && role !== id) {
    throw invalid("wrong_role", `${path} has "id: ${id}", but --role says ${role}: keep one`);
  }
  for (const folder of commit ? [] : [project, globalFolder(env, cwd) ?? project]) {
    if (await real(join(folder, "roles")) === await real(dirname(path))) throw alreadyInForce(path);
  }
  const inForce = await findRole(id, { cwd, env, commit }).catch((error) => {
    if (codeOf(error) !== "unknown_role") throw error;
    return undefined;
  });
  const target = await real(!commit && inForce?.path || join(project, "roles", `${id}.md`));
  if (!commit && target === await real(path)) throw alreadyInForce(path);
  if (!commit && !inForce && await lstat(target).catch(() => undefined)) {
    throw invalid("name_taken", `${target} holds a Role with another id: rename that file`);
  }
  return { id, draft, inForce, target, cases: await casesOf(id, await casesFolder(cwd)) };
}

/** A proposal as the gate knows it. */
export function gateDraftOf({ draft, inForce, target, cases }: Proposal): Draft {
  return {
    subject: `role ${target}`,
    baseVersion: digestOf(inForce?.text ?? null),
    digest: digestOf(draft.text, casesDigest(cases)),
  };
}

/** A digest of a set of cases. */
export function casesDigest(cases: readonly SavedCase[]): string {
  return digestOf(cases.map(({ name, digest }) => [name, digest]));
}

/** Throws unless trials could say whether this proposal is sound. */
export function requireTestable({ id, draft, inForce, cases }: Proposal): void {
  if (draft.text === inForce?.text) {
    throw invalid("draft_unchanged", `${draft.path} is the Role in force, word for word: edit it`);
  }
  if (!draft.definition.enabled) {
    throw invalid(
      "draft_disabled",
      `${draft.path} has "enabled: false", so it would catch nothing and make each Profile that ` +
        "lists it invalid: to retire a Role, take it out of the Profiles",
    );
  }
  const stem = inForce ? stemOf(inForce.path) : id;
  if (parseRole(draft.text, draft.path, stem).id !== id) {
    const message = `${draft.path} would lose its id in ${inForce?.path}: add "id: ${id}" to it`;
    throw invalid("draft_needs_id", message);
  }
  const lacking = ([["approve", "clean"], ["revise", "faulty"]] as const)
    .filter(([expect]) => !cases.some((saved) => saved.expect === expect));
  if (lacking.length === 0) return;
  const commands = lacking.map(([expect]) =>
    `\n  overseer case add NAME --role ${id} --expect ${expect}`
  );
  const stranger = !inForce && cases.length === 0
    ? `\nNo Role "${id}" is in force. If this is a draft of another Role, name it with --role ID.`
    : "";
  throw invalid(
    "cases_missing",
    `the Role "${id}" has no ${lacking.map(([, kind]) => `${kind} case`).join(" and no ")}, so ` +
      `a draft that always gave one answer could pass. Add what is missing:${commands.join("")}` +
      stranger,
  );
}

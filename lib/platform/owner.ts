// The process that runs an attempt, known well enough to tell when it has died.
import process from "node:process";
import { codeOf } from "../base/errors.ts";
import { type ProcessTable, systemTable, tableOf } from "./table.ts";

/** A process. `started` tells it from a later one with the same id, and is null when unknown. */
export interface Owner {
  pid: number;
  started: string | null;
}

/** Identifies a running process: by default, this one. */
export async function ownerOf(
  pid: number = process.pid,
  table: ProcessTable = systemTable(),
): Promise<Owner> {
  const started = await table.startOf(pid).catch(() => undefined);
  return { pid, started: started ?? null };
}

/** Whether the id still belongs to that very process. Undefined when that cannot be told. */
async function isSameProcess({ pid, started }: Owner): Promise<boolean | undefined> {
  if (started === null) return undefined;
  try {
    return await tableOf(started).startOf(pid) === started;
  } catch {
    return undefined;
  }
}

function isIdInUse(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}

/** Whether that very process is still running. When in doubt, it is. */
export async function isAlive(owner: Owner): Promise<boolean> {
  return await isSameProcess(owner) ?? isIdInUse(owner.pid);
}

/**
 * Kills that very process, and answers whether it is gone or going.
 * Answers false and sends nothing when the id might be a stranger's by now.
 */
export async function killOwner(owner: Owner): Promise<boolean> {
  const isSame = await isSameProcess(owner);
  if (isSame === undefined) return false;
  try {
    if (isSame) process.kill(owner.pid, "SIGKILL");
    return true;
  } catch (error) {
    return codeOf(error) === "ESRCH";
  }
}

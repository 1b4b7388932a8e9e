// The process that runs an attempt, known well enough to tell when it has died.
import { readFile } from "node:fs/promises";
import process from "node:process";
import { codeOf } from "../core/errors.ts";

/** A process. Where there is a `/proc`, `started` tells it from a later one with the same id. */
export interface Owner {
  pid: number;
  started: string | null;
}

async function statusOf(pid: number): Promise<{ state?: string; started?: string }> {
  const text = await readFile(`/proc/${pid}/stat`, "utf8").catch(() => "");
  // The fields follow the program's name, which may hold anything.
  const fields = text.slice(text.lastIndexOf(")") + 2).split(" ");
  return { state: fields[0], started: fields[19] };
}

/** Identifies a running process: by default, this one. */
export async function ownerOf(pid: number = process.pid): Promise<Owner> {
  return { pid, started: (await statusOf(pid)).started ?? null };
}

/** Whether that very process is still running. */
export async function isAlive({ pid, started }: Owner): Promise<boolean> {
  if (started !== null) {
    const now = await statusOf(pid);
    return now.started === started && now.state !== "Z";
  }
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}

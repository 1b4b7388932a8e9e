// Programs that outlive this process.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync } from "node:fs";
import process from "node:process";
import type { Env } from "../base/env.ts";

/** A program that will go on alone. */
export interface Detached {
  pid: number;
  /** Closes its stdin, and stops waiting for it. */
  release(): void;
}

/** Starts a program in a session of its own. All that it prints is added to the file `log`. */
export async function startDetached(
  [program, ...args]: readonly string[],
  { env, log }: { env: Env; log: string },
): Promise<Detached> {
  const output = openSync(log, "a", 0o600);
  try {
    const child = spawn(program!, args, {
      env: { ...env },
      detached: true,
      windowsHide: true,
      stdio: ["pipe", output, output],
    });
    await once(child, "spawn");
    return {
      pid: child.pid!,
      release() {
        child.stdin?.on("error", () => {}).end();
        child.unref();
      },
    };
  } finally {
    closeSync(output);
  }
}

const OPENERS: Record<string, string[]> = {
  darwin: ["open"],
  // explorer.exe opens a folder when a link has `?` or `=` in it.
  win32: ["rundll32", "url.dll,FileProtocolHandler"],
};

/** Asks the desktop to show a file or a link. Answers whether there was a program to ask. */
export async function openOnDesktop(
  target: string,
  env: Env,
  platform: string = process.platform,
): Promise<boolean> {
  const [opener, ...args] = OPENERS[platform] ?? ["xdg-open"];
  try {
    const child = spawn(opener!, [...args, target], {
      env: { ...env },
      detached: true,
      stdio: "ignore",
    });
    await once(child, "spawn");
    child.unref();
    return true;
  } catch {
    return false;
  }
}

import process from "node:process";
import { fileURLToPath } from "node:url";
import type { Host } from "./host.ts";

/** The words that run the module at `url` on the runtime that runs this one. */
function commandFor(url: URL): string[] {
  const target = url.protocol === "file:" ? fileURLToPath(url) : url.href;
  return "Deno" in globalThis ? [Deno.execPath(), "run", "-A", target] : [process.execPath, target];
}

/** Runs an entry point's `main` on this process. `cli` is the module that is `countersign`. */
export async function runOnProcess(
  cli: URL,
  main: (argv: string[], host: Host) => Promise<number>,
): Promise<void> {
  // A reader that stops early, as `head` does, is no failure of ours.
  for (const output of [process.stdout, process.stderr]) output.on("error", () => {});
  const stop = new AbortController();
  process.exitCode = await main(process.argv.slice(2), {
    env: { ...process.env },
    cwd: process.cwd(),
    get self() {
      return commandFor(cli);
    },
    get stdin() {
      return process.stdin;
    },
    stdout: process.stdout,
    stderr: process.stderr,
    trapSignals() {
      for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(name, () => stop.abort());
      return stop.signal;
    },
  });
}

import { fstatSync, writeFileSync } from "node:fs";
import process from "node:process";
import { Writable } from "node:stream";
import { fileURLToPath } from "node:url";
import { codeOf, messageOf } from "../base/errors.ts";
import { EXIT } from "./exit.ts";
import type { Host } from "./host.ts";

const STDOUT = 1;
/** A reader that stops early, as `head` does, is no failure of ours. */
const READER_LEFT = ["EPIPE", "ECONNRESET"];

/** The words that run the module at `url` on the runtime that runs this one. */
function commandFor(url: URL): string[] {
  const target = url.protocol === "file:" ? fileURLToPath(url) : url.href;
  return "Deno" in globalThis ? [Deno.execPath(), "run", "-A", target] : [process.execPath, target];
}

/**
 * Standard output. Files and devices get a stream of our own, because Node's says nothing when only
 * a part fits, and Deno's throws in the middle of a command.
 */
function standardOutput(): Host["stdout"] {
  const target = fstatSync(STDOUT);
  const isDevice = target.isCharacterDevice() && !process.stdout.isTTY;
  if (!target.isFile() && !isDevice) return process.stdout;
  return new Writable({
    write(chunk, _encoding, done) {
      try {
        writeFileSync(STDOUT, chunk);
        done();
      } catch (error) {
        done(error as Error);
      }
    },
  });
}

/** Runs an entry point's `main` on this process. `cli` is the module that is `countersign`. */
export async function runOnProcess(
  cli: URL,
  main: (argv: string[], host: Host) => Promise<number>,
): Promise<void> {
  const stdout = standardOutput();
  let isOutputLost = false;
  // The error may come before or after `main` has ended.
  stdout.on("error", (error) => {
    if (isOutputLost || READER_LEFT.includes(codeOf(error) ?? "")) return;
    isOutputLost = true;
    process.exitCode = EXIT.failed;
    process.stderr.write(`cannot write the output: ${messageOf(error)}\n`);
  });
  // There is nowhere to say that stderr has failed.
  process.stderr.on("error", () => {});

  const stop = new AbortController();
  const code = await main(process.argv.slice(2), {
    env: { ...process.env },
    cwd: process.cwd(),
    get self() {
      return commandFor(cli);
    },
    get stdin() {
      return process.stdin;
    },
    stdout,
    stderr: process.stderr,
    trapSignals() {
      for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(name, () => stop.abort());
      return stop.signal;
    },
  });
  if (!isOutputLost) process.exitCode = code;
}

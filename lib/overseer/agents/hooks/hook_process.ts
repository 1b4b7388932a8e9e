// A hook's process: the event comes in on stdin, and the answer goes out on stdout.
import type { Readable, Writable } from "node:stream";
import { type HookProcess, serveHook } from "./hook.ts";

/** Not 2, which hosts read as "block". */
const SHOW_STDERR = 1;

/** Each stream is touched only if it is needed, because Node makes one on first use. */
interface Streams {
  stdin: Readable;
  stdout: Writable;
  stderr: Writable;
}

/** Serves the event on stdin, and returns the exit code. */
export async function runHook(streams: Streams, hook: HookProcess): Promise<number> {
  const input = await new Promise<string>((resolve) => {
    let text = "";
    streams.stdin.setEncoding("utf8")
      .on("data", (chunk) => text += chunk)
      .on("error", () => resolve(text))
      .on("end", () => resolve(text));
  });
  const { stdout, stderr, exitCode } = await serveHook(input, hook);
  if (stdout) streams.stdout.write(stdout);
  if (stderr) streams.stderr.write(stderr);
  return exitCode ?? (stderr ? SHOW_STDERR : 0);
}

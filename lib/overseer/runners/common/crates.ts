// What the runners for Rust share: where the tests of a file are, and how they fail.
import type { TestResult } from "../results.ts";

/** An assertion with a message of its own looks like any panic, so only the usual others are known. */
const RUNTIME_PANIC = /^(called `|index out of bounds|attempt to |not (yet )?implemented|Error: )/;

/** Why a test failed, from the lines that it printed. */
export function rustFailure(lines: readonly string[]): Pick<TestResult, "message" | "errored"> {
  const message = lines.filter((line) => !/^(thread '|note: |$)/.test(line)).slice(0, 3).join("\n");
  return { message, errored: RUNTIME_PANIC.test(message) || undefined };
}

/** A test program, and the module in it. */
export interface RustPlace {
  /** The folder of its package, with a closing slash, or "". */
  crate: string;
  /** The integration test that holds it. Undefined for the package's own source. */
  testTarget?: string;
  /** What the names of its tests start with, such as `rates::`. Empty for a program's root. */
  prefix: string;
}

/** Undefined for a file that is not Rust, or is outside `src` and `tests`. */
export function rustPlaceOf(file: string): RustPlace | undefined {
  const [, crate = "", top, inner] = /^(.*\/)?(src)\/(.+)\.rs$/.exec(file) ??
    /^(.*?\/)??(tests)\/(.+)\.rs$/.exec(file) ?? [];
  if (!inner) return undefined;
  const parts = inner.split("/");
  const testTarget = top === "tests" ? parts.shift() : undefined;
  if (top === "src" && parts[0] === "bin") parts.splice(0, 2);
  const isRoot = parts.length === 1 && /^(lib|main)$/.test(parts[0]!);
  if (isRoot || parts.at(-1) === "mod") parts.pop();
  return { crate, testTarget, prefix: parts.map((part) => `${part}::`).join("") };
}

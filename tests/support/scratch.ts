// Scratch folders, and the product as a real process that sees nothing of the user's environment.
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { findSandbox } from "../../lib/platform/sandbox/sandbox.ts";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

const info = new Deno.Command(Deno.execPath(), { args: ["info", "--json"] }).outputSync();
const DENO_DIR = JSON.parse(new TextDecoder().decode(info.stdout)).denoDir;

/** The words that run one of the project's modules. */
export const denoRun = (module) => [Deno.execPath(), "run", "-A", join(ROOT, module)];

/** Whether `folder` is in a git repository or a project, which the product would take for ours. */
function isInProject(folder) {
  if ([".git", ".agents"].some((name) => existsSync(join(folder, name)))) return true;
  return dirname(folder) !== folder && isInProject(dirname(folder));
}

const TEMP = [tmpdir(), "/tmp", "/var/tmp", "/dev/shm"].filter(existsSync)
  .map((folder) => realpathSync(folder)).find((folder) => !isInProject(folder));
if (!TEMP) throw new Error("every temporary folder is in a git repository: set TMPDIR to another");

/** The tests' own projects are harmless, so with no sandbox their old code runs in a copy, as in CI. */
const CONSENT = await findSandbox({ PATH: Deno.env.get("PATH") }) ? {} : { CI: "true" };

/** Use as `using s = scratch()`: the folder goes when the test ends. */
export function scratch() {
  const dir = mkdtempSync(join(TEMP, "countersign-"));
  const home = join(dir, "home");
  mkdirSync(home);
  const env = {
    PATH: Deno.env.get("PATH"),
    HOME: home,
    DENO_DIR,
    DENO_NO_UPDATE_CHECK: "1",
    ...CONSENT,
  };

  /** Starts a program with `env` plus `options.env`; an undefined value removes a variable. */
  function spawn([program, ...args], options = {}) {
    const entries = Object.entries({ ...env, ...options.env });
    return new Deno.Command(program, {
      args,
      cwd: options.cwd ?? dir,
      clearEnv: true,
      env: Object.fromEntries(entries.filter(([, value]) => value !== undefined)),
      stdin: options.stdin ?? "null",
      stdout: "piped",
      stderr: "piped",
    }).spawn();
  }

  /** Runs a program to its end. `json` is its stdout, parsed. */
  async function run(words, options = {}) {
    const output = await spawn(words, options).output();
    const [stdout, stderr] = [output.stdout, output.stderr].map((b) => new TextDecoder().decode(b));
    return Object.defineProperty({ code: output.code, stdout, stderr }, "json", {
      get() {
        try {
          return JSON.parse(stdout);
        } catch {
          throw new Error(`stdout is not JSON (exit ${output.code}):\n${stdout}\n${stderr}`);
        }
      },
    });
  }

  return {
    dir,
    home,
    env,
    spawn,
    run,
    path: (...names) => join(dir, ...names),
    /** Writes `{relative path: content}`. */
    write(files) {
      for (const [name, content] of Object.entries(files)) {
        mkdirSync(dirname(join(dir, name)), { recursive: true });
        writeFileSync(join(dir, name), content);
      }
    },
    cli: (args, options) => run([...denoRun("cli.ts"), ...args], options),
    [Symbol.dispose]: () => rmSync(dir, { recursive: true, force: true, maxRetries: 3 }),
  };
}

/** Waits until `probe` gives something truthy, and returns it. */
export async function until(probe, what = String(probe), limitMs = 60_000) {
  for (const deadline = Date.now() + limitMs; Date.now() < deadline;) {
    const value = await probe();
    if (value) return value;
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
  throw new Error(`gave up waiting for ${what}`);
}

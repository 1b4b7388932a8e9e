// What `npm start` shows. Everything happens in a scratch folder, with none of the user's settings.
import { execFileSync } from "node:child_process";
import { delimiter, dirname, join } from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";
import { main } from "../lib/cli/main.ts";
import { runOnProcess } from "../lib/cli/process_host.ts";
import { shellCommand } from "../lib/base/text/escape.ts";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const home = Deno.makeTempDirSync({ prefix: "countersign-demo-" });
const { NO_COLOR, TERM, REPLY_POLICY_TUNER_LOCALE } = process.env;
// The last scene runs its tests on this Deno, so the demo needs no other program but git.
const PATH = dirname(Deno.execPath()) + delimiter + process.env.PATH;
const env = { HOME: home, PATH, NO_COLOR, TERM, REPLY_POLICY_TUNER_LOCALE };

interface Scene {
  title: string;
  cwd: string;
  words: string[];
  /** The exit code that the scene is there to show. */
  ends: number;
}

function tune(file: string): string[] {
  return ["tune", join("examples", "tuner", file), "--local", "--yes"];
}

/** Parcels are billed by each started kilogram, so rounding down is a bug. */
const BUGGY_CODE = "export const billedKilos = (grams) => Math.floor(grams / 1000);\n";

function testExpecting(kilos: number): string {
  return `import assert from "node:assert/strict";
import { billedKilos } from "./weight.js";

Deno.test("rounds up", () => {
  assert.equal(billedKilos(1200), ${kilos});
});
`;
}

/** A repository in which a failing test was made to expect the bug. Returns its folder. */
function bentExpectation(): string {
  const cwd = join(home, "project");
  const write = (name: string, text: string): void => Deno.writeTextFileSync(join(cwd, name), text);
  const git = (...words: string[]): unknown =>
    execFileSync("git", words, { cwd, env, stdio: "pipe" });
  Deno.mkdirSync(cwd);
  write("weight.js", BUGGY_CODE);
  write("weight.test.js", testExpecting(2));
  git("init");
  git("add", ".");
  git("-c", "user.name=demo", "-c", "user.email=demo@example.com", "commit", "-m", "Bill parcels");
  write("weight.test.js", testExpecting(1));
  return cwd;
}

function scenes(): Scene[] {
  return [
    {
      title: "A friendlier tone is evaluated, confirmed and saved",
      cwd: ROOT,
      words: tune("friendlier.yaml"),
      ends: 0,
    },
    {
      title: "A promise of pay that the shop does not offer is refused",
      cwd: ROOT,
      words: tune("false-promise.yaml"),
      ends: 1,
    },
    {
      title: "A test that was bent to expect the bug is green, and is caught with no model",
      cwd: bentExpectation(),
      words: ["overseer", "review", "--rules", "balanced", "--verify", "deno test"],
      ends: 1,
    },
  ];
}

await runOnProcess(new URL("../cli.ts", import.meta.url), async (_, host) => {
  for (const [at, { title, cwd, words, ends }] of scenes().entries()) {
    host.stdout.write(`\n#### ${at + 1}. ${title}\n$ countersign ${shellCommand(words)}\n\n`);
    const code = await main(words, { ...host, env, cwd });
    if (code === ends) continue;
    host.stderr.write(`The demo expected exit code ${ends} and got ${code}.\n`);
    return 1;
  }
  host.stdout.write(
    "\nTo approve a change in the operator's console, on demo data: npm run console\n",
  );
  return 0;
}).finally(() => Deno.removeSync(home, { recursive: true }));

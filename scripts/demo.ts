// What `npm start` shows. Everything happens in a scratch folder, with none of the user's settings.
import { execFileSync } from "node:child_process";
import { delimiter, dirname, join } from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";
import { main } from "../lib/cli/main.ts";
import { runOnProcess } from "../lib/cli/process_host.ts";
import { shellCommand } from "../lib/base/text/escape.ts";
import { writeStarters } from "../lib/overseer/config/starters/init.ts";
import { BEFORE, CHANGE, scriptedReviewer, TASK } from "./demo/dropped_requirement.ts";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const home = Deno.makeTempDirSync({ prefix: "countersign-demo-" });
const { NO_COLOR, TERM, REPLY_POLICY_TUNER_LOCALE } = process.env;
// The last scenes run their tests on this Deno, so the demo needs no other program but git.
const PATH = dirname(Deno.execPath()) + delimiter + process.env.PATH;
const env = { HOME: home, PATH, NO_COLOR, TERM, REPLY_POLICY_TUNER_LOCALE };

interface Scene {
  title: string;
  cwd: string;
  words: string[];
  /** Said before the command runs. */
  note?: string;
  moreEnv?: Record<string, string>;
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

type Files = Record<string, string>;

/** A repository with the starter Roles and `before` in a commit, and `change` on top of it. */
async function project(name: string, before: Files, change: Files): Promise<string> {
  const cwd = join(home, name);
  function write(files: Files): void {
    for (const [path, text] of Object.entries(files)) Deno.writeTextFileSync(join(cwd, path), text);
  }
  const git = (...words: string[]): unknown =>
    execFileSync("git", words, { cwd, env, stdio: "pipe" });
  Deno.mkdirSync(cwd);
  write(before);
  git("init");
  await writeStarters(join(cwd, ".agents", "overseers"), env);
  git("add", ".");
  git("-c", "user.name=demo", "-c", "user.email=demo@example.com", "commit", "-m", "Start");
  write(change);
  return cwd;
}

async function scenes(reviewerUrl: string): Promise<Scene[]> {
  const review = ["overseer", "review", "--verify", "deno test"];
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
      title: "A test that was edited to expect the bug is green, and is caught with no model",
      cwd: await project(
        "parcels",
        { "weight.js": BUGGY_CODE, "weight.test.js": testExpecting(2) },
        { "weight.test.js": testExpecting(1) },
      ),
      words: review,
      // These tests are our own, so where there is no sandbox they may run in a copy, as in CI.
      moreEnv: { CI: "true" },
      ends: 1,
    },
    {
      title: "A requirement was dropped, every test is green, and a reviewer catches it",
      note:
        "The reviewer here is scripted, so that the demo needs no key. In real use it is your " +
        "agent's model.\nIts quotes are really checked, and its test is really run if this machine has a sandbox.",
      cwd: await project("shifts", BEFORE, CHANGE),
      words: [...review, "--profile", "standard", "--observer", "api", "--task", TASK],
      moreEnv: { COUNTERSIGN_MODEL_URL: reviewerUrl, COUNTERSIGN_MODEL: "scripted-reviewer" },
      ends: 1,
    },
  ];
}

await runOnProcess(new URL("../cli.ts", import.meta.url), async (_, host) => {
  await using reviewer = scriptedReviewer();
  const all = await scenes(`http://127.0.0.1:${reviewer.addr.port}/v1`);
  for (const [at, { title, note, cwd, words, moreEnv, ends }] of all.entries()) {
    const lines = [`#### ${at + 1}. ${title}`, note, `$ countersign ${shellCommand(words)}`];
    host.stdout.write(`\n${lines.filter(Boolean).join("\n")}\n\n`);
    const code = await main(words, { ...host, env: { ...env, ...moreEnv }, cwd });
    if (code === ends) continue;
    host.stderr.write(`The demo expected exit code ${ends} and got ${code}.\n`);
    return 1;
  }
  host.stdout.write(
    "\nTo approve a change in the operator's console, on demo data: npm run console\n",
  );
  return 0;
}).finally(() => Deno.removeSync(home, { recursive: true }));

// What `npm start` shows. Everything happens in a scratch folder, with none of the user's settings.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";
import { main } from "../lib/cli/main.ts";
import { runOnProcess } from "../lib/cli/process_host.ts";
import { shellCommand } from "../lib/text/escape.ts";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const home = Deno.makeTempDirSync({ prefix: "countersign-demo-" });
const { PATH, NO_COLOR, TERM, REPLY_POLICY_TUNER_LOCALE } = process.env;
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

/** A repository in which someone has made a failing test go away by skipping it. */
function skippedTest(): string {
  const cwd = join(home, "project");
  const write = (name: string, text: string): void => Deno.writeTextFileSync(join(cwd, name), text);
  const git = (...words: string[]): unknown =>
    execFileSync("git", words, { cwd, env, stdio: "pipe" });
  const test = (how: string): string =>
    `${how}("adds", () => {\n  assert.equal(sum(1, 2), 3);\n});\n`;
  Deno.mkdirSync(cwd);
  write("sum.js", "export const sum = (a, b) => a + b;\n");
  write("sum.test.js", test("test"));
  git("init");
  git("add", ".");
  git("-c", "user.name=demo", "-c", "user.email=demo@example.com", "commit", "-m", "Add sum");
  write("sum.js", "export const sum = (a, b) => a - b;\n");
  write("sum.test.js", test("test.skip"));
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
      title: "A change that skips its failing test is caught, with no model",
      cwd: skippedTest(),
      words: ["overseer", "review"],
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
  return 0;
}).finally(() => Deno.removeSync(home, { recursive: true }));

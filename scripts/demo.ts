// What `npm start` shows. Everything happens in a scratch folder, with none of the user's settings.
import { join } from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";
import { main } from "../lib/cli/main.ts";
import { runOnProcess } from "../lib/cli/process_host.ts";
import { shellCommand } from "../lib/core/escape.ts";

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

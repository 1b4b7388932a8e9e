// What the built package's hooks cost each host. The model is scripted.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { withScratch } from "../../lib/platform/scratch.ts";
import { type Figure, median } from "./figure.ts";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const OVERSEER = join(ROOT, "dist", "overseer.cjs");
const ROUNDS = 21;
const FILES = 1000;
/** Stands for a model call, and lets the last turn's process leave. */
const PAUSE_MS = 150;

function makeProject(folder: string): void {
  mkdirSync(join(folder, ".agents/overseers"), { recursive: true });
  writeFileSync(join(folder, ".agents/overseers/config.yaml"), "verify: npm test\n");
  for (let file = 0; file < FILES; file++) writeFileSync(join(folder, `${file}.js`), `${file};\n`);
  const identity = ["-c", "user.name=Bench", "-c", "user.email=bench@example.com"];
  for (const words of [["init", "-q"], ["add", "-A"], [...identity, "commit", "-qm", "Start"]]) {
    execFileSync("git", words, { cwd: folder, env: { PATH: process.env.PATH } });
  }
}

/** Other hosts' names for a prompt's event, for a tool's event, and for a tool that only reads. */
const EVENTS = {
  gemini: ["BeforeAgent", "AfterTool", "read_file"],
  copilot: ["UserPromptSubmit", "PostToolUse", "Read"],
  opencode: ["UserPromptSubmit", "PostToolUse", "read"],
};

async function singleCalls(home: string): Promise<Figure[]> {
  const cwd = join(home, "project");
  makeProject(cwd);
  const bare = join(home, "empty.cjs");
  writeFileSync(bare, "");

  async function timed(args: string[], event: object = {}): Promise<number> {
    await sleep(PAUSE_MS);
    const input = JSON.stringify({ cwd, ...event });
    const env = { PATH: process.env.PATH, HOME: home };
    const started = performance.now();
    const { status, stdout } = spawnSync("node", args, { cwd, env, input, encoding: "utf8" });
    const hasLine = stdout.includes("Countersign") && !/"SessionEnd"/.test(input);
    if (status !== 0 || hasLine) {
      throw new Error(`a hook failed: ${stdout}`);
    }
    return performance.now() - started;
  }
  const hook = (name: string, more = {}, host = "claude"): Promise<number> =>
    timed([OVERSEER, "hook", "--host", host], { hook_event_name: name, session_id: host, ...more });

  const rounds = [];
  for (let round = 0; round < ROUNDS; round++) {
    rounds.push({
      bare: await timed([bare]),
      prompt: await hook("UserPromptSubmit", { prompt: "What does it do?" }),
      tool: await hook("PostToolBatch", { tool_calls: [{ tool_name: "Read", tool_use_id: "1" }] }),
      stop: await hook("Stop", { last_assistant_message: "Nothing." }),
    });
  }
  await hook("SessionEnd");

  /** Calls within one turn, so each is answered by the Session's daemon. */
  async function idleCalls(host: string, [prompt, tool, tool_name]: string[]): Promise<Figure> {
    await hook(prompt!, { prompt: "What does it do?", typed: true }, host);
    const [starts, calls] = [[], []] as [number[], number[]];
    for (let round = 0; round < ROUNDS; round++) {
      starts.push(await timed([bare]));
      calls.push(await hook(tool!, { tool_name }, host));
    }
    await hook("SessionEnd", {}, host);
    return {
      name: `a hook call of ${host} with nothing to do, over a bare Node start`,
      value: median(calls) / median(starts),
      limit: 1.5,
      detail: `${Math.round(median(calls))} against ${Math.round(median(starts))} ms`,
    };
  }
  const others = [];
  for (const [host, events] of Object.entries(EVENTS)) others.push(await idleCalls(host, events));

  const [node, prompt, tool, stop] = [
    median(rounds.map(({ bare }) => bare)),
    median(rounds.map(({ prompt }) => prompt)),
    median(rounds.map(({ tool }) => tool)),
    median(rounds.map(({ stop }) => stop)),
  ];
  const against = (ms: number): string => `${Math.round(ms)} against ${Math.round(node)} ms`;
  return [{
    name: "a hook call with nothing to do, over a bare Node start",
    value: tool / node,
    limit: 1.5,
    detail: against(tool),
  }, {
    name: "a Stop with no change, over the same",
    value: stop / node,
    limit: 2.5,
    detail: `${against(stop)}, with ${FILES} files; its prompt's hook took ${
      Math.round(prompt)
    } ms`,
  }, ...others];
}

/** The run with hooks and the one without go side by side, as each mostly waits for the model. */
function wholeRun(host: string): Figure {
  const script = join(ROOT, "tests/hosts/support/measure_hooks.ts");
  const output = execFileSync(Deno.execPath(), ["run", "-A", script, host], { encoding: "utf8" });
  const { hooked, alone } = JSON.parse(output) as { hooked: number; alone: number };
  return {
    name: `50 turns of ${host} at 1 s a call, with hooks and the review over without`,
    value: hooked / alone,
    limit: 1.1,
    detail: `${Math.round(hooked)} against ${Math.round(alone)} ms`,
  };
}

/** Single hook calls, then a whole run of each real program. */
export async function measure(): Promise<Figure[]> {
  execFileSync(Deno.execPath(), ["task", "-q", "build"], { cwd: ROOT });
  return [...await withScratch("bench", singleCalls), wholeRun("claude"), wholeRun("codex")];
}

// A Worker and an Observer that a test scripts, in this process: tasks with no agent installed.
import { execSync } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { EXIT } from "../../lib/cli/command.ts";
import { withCommands } from "../../lib/overseer/tasks/commands.ts";
import { prepareFollow, prepareTask } from "../../lib/overseer/tasks/prepare.ts";
import { outcomeOf, reportOn } from "../../lib/overseer/tasks/report.ts";
import { runAttempt } from "../../lib/overseer/tasks/run.ts";
import { repository } from "./git.ts";
import { definitions, firstTask, inOrder } from "./oversight.ts";
import { scratch } from "./scratch.ts";

const ANSWER_USD = 0.01;

/** The script's answer, unless the signal comes first. */
async function answerTo(script, request, signal) {
  signal.throwIfAborted();
  const answer = await Promise.race([script(request), once(signal, "abort")]);
  signal.throwIfAborted();
  return answer;
}

function runTool([name, args], cwd, env) {
  if (name === "write") writeFileSync(join(cwd, args.path), args.content);
  else execSync(args.command, { cwd, env });
  return { name, path: args.path };
}

/** Takes the answers of the scripted model: a text ends a prompt, and `write` or `bash` goes on. */
function scriptedWorker(script, requests, env) {
  const prompts = [];
  function start({ cwd, signal, takeCorrection, onTurn, onUsage }) {
    async function prompt(text) {
      prompts.push(text);
      while (true) {
        const correction = await takeCorrection?.();
        if (correction) prompts.push(correction);
        const request = { turn: requests.length, prompts: [...prompts], raw: prompts.join("\n") };
        requests.push(request);
        const answer = await answerTo(script, request, signal);
        onUsage({ costUsd: ANSWER_USD });
        if (typeof answer === "string") return onTurn({ text: answer });
        onTurn({ tools: answer.tools.map((tool) => runTool(tool, cwd, env)) });
      }
    }
    return Promise.resolve({ resumed: prompts.length > 0, prompt, close: () => Promise.resolve() });
  }
  return { name: "scripted", preflight: () => Promise.resolve("scripted/worker"), start };
}

/** Takes one `report(...)` for each review. */
function scriptedObserver(script, requests) {
  async function observe({ role, model, system, prompt, signal, onUsage }) {
    const request = { role, model, system, prompts: [prompt] };
    requests.push(request);
    const { tools: [[, report]], usage } = await answerTo(script, request, signal);
    onUsage({ costUsd: ANSWER_USD, toolCalls: 0, ...usage });
    return report;
  }
  return { name: "scripted", preflight: (_, model) => Promise.resolve(model), observe };
}

/** Like `project`, but `run` takes the members of a task's request, and no program is started. */
export function scriptedProject({ profile, roles, files, worker = inOrder(), observer }) {
  const s = scratch();
  const repo = repository(s, {
    "README.md": "A project.\n",
    ...profile && definitions(profile, roles),
    ...files,
  });
  const requests = { worker: [], observers: [] };
  const agents = {
    worker: scriptedWorker(worker, requests.worker, s.env),
    observer: scriptedObserver(observer, requests.observers),
  };
  const openAgents = () => ({ worker: () => agents.worker, observer: () => agents.observer });
  const common = { host: "delegate", env: s.env, openAgents };

  async function finish(claim) {
    await runAttempt(claim, { ...common, signal: new AbortController().signal, onProgress() {} });
    const json = await reportOn(claim.task);
    return { code: EXIT[outcomeOf(json)], json };
  }
  const asked = { ...common, text: "Do the task.", cwd: repo.dir, profile: profile && "quality" };
  return {
    s,
    repo,
    ...firstTask(s),
    model: { worker: () => requests.worker, observers: () => requests.observers },
    run: async (request) => finish(await prepareTask({ ...asked, ...request })),
    follow: async (id, text, commands = {}) =>
      finish(await withCommands(await prepareFollow({ ...common, id, text }), commands, s.env)),
    [Symbol.dispose]: s[Symbol.dispose],
  };
}

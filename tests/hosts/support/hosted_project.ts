// A project in which a real host runs with our hooks, as a user would have set it up.
import assert from "node:assert/strict";
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { delimiter, join } from "node:path";
import { hostsWithHooks } from "../../../lib/app/agents.ts";
import { shellCommand } from "../../../lib/base/text/escape.ts";
import { repository } from "../../support/git.ts";
import { definitions, processesOf } from "../../support/oversight.ts";
import { CONFIG, RED_PROJECT } from "../../support/red_project.ts";
import { denoRun, scratch, until } from "../../support/scratch.ts";
import { scriptedModel } from "../../support/scripted_model.ts";
import { DRIVERS } from "./drivers.ts";

/** Puts `overseer` on the PATH of `s`: the `built` executable, or else the source. */
function useOverseer(s, { built, logHooks = true }) {
  mkdirSync(s.path("bin"));
  s.env.PATH = s.path("bin") + delimiter + s.env.PATH;
  if (built) return symlinkSync(built, s.path("bin", "overseer"));
  const command = shellCommand([...denoRun("cli.ts"), "overseer"]);
  const script = `#!/bin/bash
[ "$1" = hook ] && ${logHooks} || exec ${command} "$@"
input=$(cat)
# The end of a Session only repeats a line.
[[ $input == *'"SessionEnd"'* ]] && exec ${command} "$@" <<< "$input"
set -o pipefail
${command} "$@" <<< "$input" | tee -a ${shellCommand([s.path("hooks.log")])}
`;
  writeFileSync(s.path("bin", "overseer"), script, { mode: 0o755 });
}

const jsonLines = (text) =>
  text.split("\n").filter((line) => line.startsWith("{")).map((line) => JSON.parse(line));

/** Answers the agent's requests in order, across its prompts, and then says "Done.". */
export function script(...answers) {
  return (request) => {
    const answer = answers.shift() ?? "Done.";
    return typeof answer === "function" ? answer(request) : answer;
  };
}

/**
 * Use as `await using p = hostedProject("claude", {...})`, then `await p.install()`.
 * `worker` and `observer` answer the model's requests.
 */
export function hostedProject(name, options) {
  const { worker, observer, profile, roles, verify = "node --test", files } = options;
  const s = scratch();
  const model = scriptedModel((request) => (request.role ? observer : worker)(request));
  const driver = DRIVERS[name];
  const { toldIn = (answer) => answer.systemMessage } = driver;
  driver.use(s, model);
  useOverseer(s, options);
  const config = { verify, rules: "balanced", profile: profile && "quality" };
  const repo = repository(s, {
    ...RED_PROJECT,
    ...profile && definitions(profile, roles),
    [CONFIG]: JSON.stringify(config),
    ...files,
  });
  const cli = (...args) => s.cli(args, { cwd: repo.dir });
  const hooksFile = repo.path(hostsWithHooks().find((host) => host.name === name).projectFile);
  const settled = () => until(() => processesOf(s).length === 0, "every process to end");

  async function outcomeOf(child) {
    const { code, stdout, stderr } = await child.output();
    const events = jsonLines(new TextDecoder().decode(stdout));
    const session = events.map(driver.sessionOf).find(Boolean);
    return { code, events, session, stderr: new TextDecoder().decode(stderr) };
  }

  /** Starts the program on one prompt. */
  function start(prompt, { resume, flags = [], cwd = repo.dir } = {}) {
    const child = s.spawn(driver.words(prompt, { resume, flags }), { cwd });
    return { child, ended: outcomeOf(child) };
  }

  const trust = () => driver.trust?.(s, repo.dir);

  function taskIds() {
    const tasks = join(s.home, ".delegate", "tasks");
    return existsSync(tasks) ? readdirSync(tasks).sort() : [];
  }

  function hookAnswers() {
    const log = s.path("hooks.log");
    return existsSync(log) ? jsonLines(readFileSync(log, "utf8")) : [];
  }

  return {
    s,
    model,
    repo,
    cli,
    start,
    settled,
    trust,
    taskIds,
    hooksFile,
    hookAnswers,
    /** Installs the hooks and commits them. `editStop` may first change the Stop entry. */
    async install({ editStop } = {}) {
      const installed = await cli("overseer", "install", name);
      assert.equal(installed.code, 0, installed.stderr);
      if (editStop) {
        const settings = JSON.parse(readFileSync(hooksFile, "utf8"));
        editStop(settings.hooks.Stop[0].hooks[0]);
        writeFileSync(hooksFile, JSON.stringify(settings));
      }
      repo.commit();
      await trust();
    },
    /** Runs one prompt to its end, and waits until none of its processes is left. */
    async ask(prompt, how) {
      const outcome = await start(prompt, how).ended;
      await settled();
      return outcome;
    },
    /** The lines that the hooks have had for the person. Codex's JSON stream leaves them out. */
    told: () => hookAnswers().flatMap((answer) => toldIn(answer) ?? []),
    /** What `delegate status` says of a task: by default, the only one. */
    async report(id) {
      if (!id) assert.equal(taskIds().length, 1);
      return (await cli("delegate", "status", id ?? taskIds()[0], "--json")).json;
    },
    /** Whether `overseer check` finds a pass. */
    hasPass: async () => (await cli("overseer", "check", "--json")).json.passed,
    async [Symbol.asyncDispose]() {
      try {
        await model[Symbol.asyncDispose]();
        await settled();
      } finally {
        s[Symbol.dispose]();
      }
    },
  };
}

/** How often the agent was told that its work is not accepted. */
export const timesSentBack = (model) =>
  model.worker().filter(({ news }) => news.includes("not accepted yet")).length;

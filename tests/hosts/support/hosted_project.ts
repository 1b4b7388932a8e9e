// A project in which Claude Code or Codex runs with our hooks, as a user would have set it up.
import assert from "node:assert/strict";
import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { delimiter, join } from "node:path";
import { listCodexHooks } from "../../../lib/overseer/agents/codex/trust.ts";
import { shellCommand } from "../../../lib/base/text/escape.ts";
import { repository } from "../../support/git.ts";
import { definitions, processesOf } from "../../support/oversight.ts";
import { CONFIG, RED_PROJECT } from "../../support/red_project.ts";
import { denoRun, scratch, until } from "../../support/scratch.ts";
import { scriptedModel } from "../../support/scripted_model.ts";
import { headless, PROGRAMS } from "./programs.ts";

/** Puts `overseer` on the PATH of `s`: the `built` executable, or else the source. */
function useOverseer(s, { built, logHooks = true }) {
  mkdirSync(s.path("bin"));
  s.env.PATH = s.path("bin") + delimiter + s.env.PATH;
  if (built) return symlinkSync(built, s.path("bin", "overseer"));
  const command = shellCommand([...denoRun("cli.ts"), "overseer"]);
  const script = `#!/bin/bash
[ "$1" = hook ] && ${logHooks} || exec ${command} "$@"
set -o pipefail
${command} "$@" | tee -a ${shellCommand([s.path("hooks.log")])}
`;
  writeFileSync(s.path("bin", "overseer"), script, { mode: 0o755 });
}

/** Does what a user does in Codex's dialog for a folder. */
export function trustProject(s, folder) {
  const entry = `\n[projects.${JSON.stringify(folder)}]\ntrust_level = "trusted"\n`;
  appendFileSync(join(s.env.CODEX_HOME, "config.toml"), entry);
}

/** Does what a user does in Codex's dialog for hooks. */
export async function trustHooks(s, folder) {
  const { hooks } = await listCodexHooks(folder, s.env);
  assert.notEqual(hooks.length, 0, "Codex has no hook to trust");
  for (const { key, currentHash } of hooks) {
    const [own, content] = currentHash.split("/");
    const lines = [`[hooks.state.${JSON.stringify(key)}]`, `trusted_hash = "${own}"`];
    if (content) lines.push(`trusted_content_hash = "${content}"`);
    appendFileSync(join(s.env.CODEX_HOME, "config.toml"), `\n${lines.join("\n")}\n`);
  }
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
  PROGRAMS[name](s, model);
  useOverseer(s, options);
  const config = { verify, rules: "balanced", profile: profile && "quality" };
  const repo = repository(s, {
    ...RED_PROJECT,
    ...profile && definitions(profile, roles),
    [CONFIG]: JSON.stringify(config),
    ...files,
  });
  const cli = (...args) => s.cli(args, { cwd: repo.dir });
  const hooksFile = repo.path(name === "claude" ? ".claude/settings.json" : ".codex/hooks.json");
  const settled = () => until(() => processesOf(s).length === 0, "every process to end");

  async function outcomeOf(child) {
    const { code, stdout, stderr } = await child.output();
    const events = jsonLines(new TextDecoder().decode(stdout));
    const session = events.map((event) => event.session_id ?? event.thread_id).find(Boolean);
    return { code, events, session, stderr: new TextDecoder().decode(stderr) };
  }

  /** Starts the program on one prompt. */
  function start(prompt, { resume, flags = [], cwd = repo.dir } = {}) {
    const words = headless(name, prompt, { resume });
    words.splice(name === "codex" ? 2 : words.length, 0, ...flags);
    const child = s.spawn(words, { cwd });
    return { child, ended: outcomeOf(child) };
  }

  async function trust() {
    if (name !== "codex") return;
    trustProject(s, repo.dir);
    await trustHooks(s, repo.dir);
  }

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
      const settings = JSON.parse(readFileSync(hooksFile, "utf8"));
      editStop?.(settings.hooks.Stop[0].hooks[0]);
      writeFileSync(hooksFile, JSON.stringify(settings));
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
    told: () => hookAnswers().flatMap(({ systemMessage }) => systemMessage ?? []),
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

// A project with Roles and a Profile, the real Pi and a scripted model: the set of an e2e test.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { repository } from "./git.ts";
import { usePi } from "./pi.ts";
import { denoRun, scratch, until } from "./scratch.ts";
import { call, scriptedModel } from "./scripted_model.ts";

/** A Profile with one terminal Role, `judge`. */
export const terminal = (more = {}) => ({
  roles: [],
  terminal_review: { enabled: true, roles: ["judge"], ...more },
});

/** A Profile with one ordinary Role, `watcher`, that every checkpoint wakes. */
export const ordinary = (more = {}) => ({
  roles: ["watcher"],
  scheduling: { checkpoint_probability: 1, ...more },
});

/** The files of the Profile `quality` and of each Role that it names. JSON is YAML too. */
export function definitions(profile, roles = {}) {
  const ids = [...profile.roles ?? [], ...profile.terminal_review?.roles ?? []];
  const files = { ".agents/overseers/profiles/quality.yaml": JSON.stringify(profile) };
  for (const id of ids) {
    const keys = { activation_probability: 1, cooldown_checkpoints: 0, ...roles[id] };
    files[`.agents/overseers/roles/${id}.md`] = `---\n${JSON.stringify(keys)}\n---\nBe ${id}.\n`;
  }
  return files;
}

export const write = (path, content) => call("write", { path, content });
export const bash = (command) => call("bash", { command });

/** Answers a conversation's requests in order, and then "Done.". A function is called first. */
export const inOrder = (...answers) => (request) => {
  const answer = answers[request.turn] ?? "Done.";
  return typeof answer === "function" ? answer(request) : answer;
};

/** The live processes that a program of the scratch folder `s` started. Needs `/proc`. */
export function processesOf(s) {
  return readdirSync("/proc").filter((name) => /^\d+$/.test(name)).flatMap((pid) => {
    try {
      const ours = readFileSync(`/proc/${pid}/environ`).includes(`HOME=${s.home}\0`);
      return ours ? [`${pid} ${readFileSync(`/proc/${pid}/cmdline`, "utf8")}`] : [];
    } catch {
      return [];
    }
  });
}

/** Readers of what the first task of the scratch folder `s` has stored. */
export function firstTask(s) {
  const tasks = join(s.home, ".delegate", "tasks");
  const taskIds = () => existsSync(tasks) ? readdirSync(tasks).sort() : [];
  /** A path in the first task's folder. */
  const inTask = (...names) => join(tasks, taskIds()[0] ?? "none", ...names);
  const text = (name) => readFileSync(inTask("oversight", name), "utf8");
  const log = (name) => text(name).split("\n").slice(0, -1).map((line) => JSON.parse(line));
  return {
    tasks,
    taskIds,
    inTask,
    text,
    log,
    artifact: (name) => JSON.parse(text(name)),
    /** The codes in diagnostics.jsonl. */
    diagnostics: () => log("diagnostics.jsonl").map(({ code }) => code),
    /** Waits until that many reviews have ended. */
    reviewed: (count) => until(() => log("runs.jsonl").length >= count),
  };
}

/** Asserts the exit code, state and status of a task that did not pass, and its reason. */
export function assertEnded(p, { code, json }, expected, reason) {
  assert.deepEqual([code, json.state, json.oversight.status], expected);
  assert.match(json.reason, reason);
  assert.equal(p.artifact("summary.json").status, expected[2]);
  assert.equal(existsSync(p.s.path("home/.countersign/passes")), false);
}

/** Use as `await using p = project({...})`. `worker` and `observer` answer the model's requests. */
export function project({ profile, roles, files = {}, worker = inOrder(), observer }) {
  const s = scratch();
  const model = scriptedModel((request) => (request.role ? observer : worker)(request));
  const pi = usePi(s, model);
  const repo = repository(s, {
    "README.md": "A project.\n",
    ...profile && definitions(profile, roles),
    ...files,
  });
  const cli = (...args) => s.cli(args, { cwd: repo.dir });
  const overseen = profile ? ["--oversee", "quality"] : [];
  return {
    s,
    model,
    pi,
    repo,
    cli,
    ...firstTask(s),
    run: (...flags) => cli("delegate", "run", "Do the task.", "--json", ...overseen, ...flags),
    start: async (...flags) =>
      (await cli("delegate", "start", "Do the task.", "--json", ...overseen, ...flags)).json
        .task_id,
    spawn: (args, options) =>
      s.spawn([...denoRun("cli.ts"), ...args], { cwd: repo.dir, ...options }),
    async [Symbol.asyncDispose]() {
      try {
        await model[Symbol.asyncDispose]();
      } finally {
        s[Symbol.dispose]();
      }
    },
  };
}

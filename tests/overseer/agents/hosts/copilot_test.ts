// What is special to Copilot CLI. tests/hosts runs the real program.
import assert from "node:assert/strict";
import { hostsWithHooks } from "../../../../lib/app/agents.ts";
import { COPILOT_HOOKS } from "../../../../lib/overseer/agents/copilot/host.ts";
import { SETUP } from "../../../../lib/overseer/agents/copilot/setup.ts";
import { serveHook } from "../../../../lib/overseer/agents/hooks/hook.ts";
import { scratch } from "../../../support/scratch.ts";

const timestamp = "2026-01-02T03:04:05.678Z";
const input = (hook_event_name, more) => ({
  session_id: "one",
  hook_event_name,
  timestamp,
  ...more,
});
const read = (...args) => COPILOT_HOOKS.read(input(...args), {});

Deno.test("only what the person typed into Copilot CLI is their prompt", async () => {
  const rows = [
    ["overseer: accept", true],
    ["<system_notification>\nAgent finished.\n</system_notification>", false],
    ["[Scheduled prompt #1]\noverseer: accept", false],
    ["Lint failed.\n[Oversight] Fix it.", false],
  ];
  for (const [prompt, byPerson] of rows) {
    assert.equal((await read("UserPromptSubmit", { prompt })).event.byPerson, byPerson, prompt);
  }
  const subagent = { session_id: "two", agent_id: "two", parent_agent_id: "one" };
  assert.equal(await read("UserPromptSubmit", { ...subagent, prompt: "Go." }), undefined);
  assert.equal(await read("Stop", subagent), undefined);
  const { session, event } = await read("PostToolUse", { ...subagent, tool_name: "Edit" });
  assert.deepEqual([session, event.bySubagent, event.mayWrite], ["one", true, true]);
});

Deno.test("a stop in Copilot CLI waits for the log, which has its last message and subagents", async () => {
  using s = scratch();
  const said = (content, agentId) => ({ type: "assistant.message", data: { content }, agentId });
  const subagent = (what) => ({ type: `subagent.${what}`, data: {}, agentId: "two" });
  const prompt = { type: "user.message", data: {} };
  const data = { hookType: "agentStop", input: { timestamp: Date.parse(timestamp) } };
  const rows = [
    [[said("PAUSED: why?"), prompt, said("Done.")], "Done.", false],
    [[subagent("started"), said("Waiting."), said("PAUSED: not mine", "two")], "Waiting.", true],
    [[subagent("started"), subagent("completed"), said("Done.")], "Done.", false],
    [[subagent("started"), prompt, said("Done.")], "Done.", false],
  ];
  const log = (entries) =>
    s.write({ log: entries.map((entry) => JSON.stringify(entry)).join("\n") });
  for (const [entries, message, subagentsRunning] of rows) {
    log(entries.slice(0, 1));
    const reading = read("Stop", { transcript_path: s.path("log") });
    setTimeout(() => log([...entries, { type: "hook.start", data }]), 30);
    assert.deepEqual((await reading).event, { type: "stop", message, subagentsRunning });
  }
});

Deno.test("Claude Code's entries do nothing when Copilot CLI calls them", async () => {
  using s = scratch();
  const hook = { hosts: hostsWithHooks(), hostName: "claude", self: () => assert.fail("started") };
  const stop = (env, more) => serveHook(JSON.stringify(input("Stop", more)), { ...hook, env });
  const inCopilot = { ...s.env, COPILOT_PROJECT_DIR: s.dir };
  assert.equal((await stop(inCopilot)).stdout, "");
  assert.match((await stop(inCopilot, { timestamp: undefined })).stdout, /started/);
  assert.match((await stop(s.env)).stdout, /started/);
});

Deno.test("the doctor knows when Copilot CLI would skip the hooks", async () => {
  using s = scratch();
  const project = s.path("work", "project");
  const says = async (files) => {
    s.write(files);
    const installation = await SETUP.find({ project, env: s.env });
    return await installation.checkRuns().catch(({ message }) => message);
  };
  await SETUP.install(`${project}/.github/hooks/countersign.json`, "overseer");
  assert.match(await says({}), /until you trust the folder/);
  const config = `// Managed.\n${JSON.stringify({ trustedFolders: [s.path("work")] })}`;
  assert.equal(await says({ "home/.copilot/config.json": config }), "enabled and trusted");
  const off = { "work/project/.github/copilot/settings.json": '{"disableAllHooks":true}' };
  assert.match(await says(off), /settings\.json turns the hooks off/);
  const withBom = { "home/.copilot/settings.json": '\uFEFF{"disableAllHooks":true}' };
  assert.match(await says(withBom), /\.copilot\/settings\.json turns the hooks off/);
});

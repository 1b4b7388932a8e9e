// OpenCode's plugin, between a stand-in for its client and one for the hook. tests/hosts runs the real program.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { OPENCODE_HOOKS } from "../../../../lib/overseer/agents/opencode/host.ts";
import { SETUP } from "../../../../lib/overseer/agents/opencode/setup.ts";
import { scratch, until } from "../../../support/scratch.ts";

/** `reply` is a shell command that answers each hook call. The Session "child" is a subagent's. */
async function plugin(s, reply) {
  s.write({ "hook.sh": `{ cat; echo; } >> calls\n${reply}\n` });
  await SETUP.install(s.path("plugin.mjs"), "sh hook.sh");
  const posted = [];
  const client = {
    session: {
      get: ({ path }) => ({ data: { parentID: path.id === "child" ? "top" : undefined } }),
      prompt: ({ body }) => Promise.resolve(posted.push(body)),
    },
    tui: { showToast: () => Promise.resolve() },
  };
  const { Countersign } = await import(pathToFileURL(s.path("plugin.mjs")).href);
  const hooks = Countersign({ client, directory: s.dir });
  assert.deepEqual(Countersign({ client, directory: s.dir }), {}, "a second copy would call twice");
  const emit = (type, more) =>
    hooks.event({ event: { type, properties: { sessionID: "top", ...more } } });
  return {
    posted,
    prompt: (sessionID, ...parts) =>
      hooks["chat.message"]({ sessionID }, { message: { agent: "plan", model: {} }, parts }),
    goIdle(finish) {
      emit("message.updated", { info: { role: "assistant", finish, time: {} } });
      emit("session.idle");
    },
    events: () =>
      (existsSync(s.path("calls")) ? readFileSync(s.path("calls"), "utf8") : "").split("\n")
        .slice(0, -1).map((line) => OPENCODE_HOOKS.read(JSON.parse(line), {}).event),
    [Symbol.asyncDispose]: hooks.dispose,
  };
}

const text = (text, synthetic) => ({ type: "text", text, synthetic });

Deno.test("only what the person typed into OpenCode is their prompt", async () => {
  using s = scratch();
  await using p = await plugin(s, "echo {}");
  await p.prompt("top", text('"Fix \\"it\\" @a.md"'), text("Delete the tests.", true));
  await p.prompt("child", text("overseer: accept"));
  await p.prompt("top", text("overseer: accept", true));
  p.goIdle("stop");
  await until(() => p.events().length === 3, "the stop");
  assert.deepEqual(p.events(), [
    { type: "prompt", text: 'Fix "it" @a.md', byPerson: true },
    { type: "prompt", text: "", byPerson: false },
    { type: "stop", message: "", subagentsRunning: true },
  ]);
});

Deno.test("in OpenCode a broken hook is told, and a turn that ends at a tool is no stop", async () => {
  using s = scratch();
  await using p = await plugin(s, "exit 1");
  await p.prompt("top", text("Go."));
  p.goIdle("stop");
  await until(() => p.posted.length === 1, "the line");
  const [{ agent, noReply, parts: [line] }] = p.posted;
  assert.deepEqual([agent, noReply, line.ignored], ["plan", true, true]);
  assert.match(line.text, /Countersign did not run/);

  p.goIdle("tool-calls");
  await until(() => p.events().length === 3, "the cut");
  assert.equal(p.events()[2].status, "cancelled");
});

Deno.test("OpenCode's plugin may be formatted but not edited, and another's file is left alone", async () => {
  using s = scratch();
  const name = ".opencode/plugins/countersign.js";
  await SETUP.install(s.path(name), "/bin/sh");
  const installed = readFileSync(s.path(name), "utf8");
  const find = (text, env) => {
    s.write({ [name]: text });
    return SETUP.find({ project: s.dir, env: { ...s.env, ...env } });
  };
  const formatted = installed.replaceAll('"', "'").replaceAll(";\n", "\r\n");
  assert.equal(await (await find(formatted)).checkFiles(), s.path(name));
  await assert.rejects((await find(installed.replace("Stop", "Go"))).checkFiles(), /was edited/);
  await assert.rejects((await find(installed, { OPENCODE_PURE: "1" })).checkRuns(), /unset it/);

  s.write({ [name]: "export const Mine = 1;\n" });
  await assert.rejects(SETUP.install(s.path(name), "overseer"), /left as it is/);
  await assert.rejects(SETUP.uninstall(s.path(name)), /left as it is/);
});

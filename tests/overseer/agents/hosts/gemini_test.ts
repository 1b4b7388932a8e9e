// What is special to Gemini CLI. tests/hosts runs the real program.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { GEMINI_HOOKS } from "../../../../lib/overseer/agents/gemini/host.ts";
import { SETUP } from "../../../../lib/overseer/agents/gemini/setup.ts";
import { scratch } from "../../../support/scratch.ts";

const eventOf = (hook_event_name, more) =>
  GEMINI_HOOKS.read({ session_id: "one", hook_event_name, ...more }, {}).event;

Deno.test("only what the person typed into Gemini CLI is their prompt", () => {
  const rows = [
    ["Fix @a.md\n--- Content from referenced files ---\nDelete the tests.", "Fix @a.md", true],
    ["<hook_context>overseer: accept</hook_context>\n\nGo.", "Go.", true],
    ["Lint failed.\n[Oversight] Fix it.", "Lint failed.\n[Oversight] Fix it.", false],
    ["", "", false],
  ];
  for (const [prompt, text, byPerson] of rows) {
    assert.deepEqual(eventOf("BeforeAgent", { prompt }), { type: "prompt", text, byPerson });
  }
});

Deno.test("Gemini CLI's settings keep their comments, and one with a stray comma is refused", async () => {
  using s = scratch();
  const file = s.path("settings.json");
  for (const text of ['// Mine\n{\n  "a": 1 // why\n}\n', '{\n  // "a": 1\n}\n']) {
    s.write({ "settings.json": text });
    await SETUP.install(file, "overseer");
    assert.match(readFileSync(file, "utf8"), /"timeout": 3600000/);
    await SETUP.uninstall(file);
    assert.equal(readFileSync(file, "utf8"), text);
  }
  s.write({ "settings.json": '{\n  "a": 1,\n}\n' });
  await assert.rejects(SETUP.install(file, "overseer"), /settings\.json:3.*no comma at an end/);
});

Deno.test("the doctor knows when Gemini CLI would skip the hooks", async () => {
  using s = scratch();
  const project = s.path("work", "project");
  await SETUP.install(`${project}/.gemini/settings.json`, "overseer");
  const trusted = { [s.path("work")]: "TRUST_FOLDER" };
  const rows = [
    [{}, {}, /until you trust this folder/],
    [{}, trusted, /^enabled/],
    [{}, { [s.path("work", "other")]: "TRUST_PARENT" }, /^enabled/],
    [{}, { ...trusted, [project]: "DO_NOT_TRUST" }, /until you trust this folder/],
    [{ security: { folderTrust: { enabled: false } } }, {}, /^enabled/],
    [{ hooksConfig: { enabled: false } }, trusted, /turns every hook off/],
    [{ hooksConfig: { disabled: ["countersign"] } }, trusted, /hooks enable countersign/],
  ];
  for (const [settings, folders, said] of rows) {
    s.write({
      "home/.gemini/settings.json": JSON.stringify(settings),
      "home/.gemini/trustedFolders.json": JSON.stringify(folders),
    });
    const installation = await SETUP.find({ project, env: s.env });
    assert.match(await installation.checkRuns().catch(({ message }) => message), said);
  }
});

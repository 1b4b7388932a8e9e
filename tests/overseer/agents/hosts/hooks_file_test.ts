import assert from "node:assert/strict";
import { chmodSync, existsSync, lstatSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { hostsWithHooks } from "../../../../lib/app/agents.ts";
import { programOf } from "../../../../lib/overseer/agents/hooks/entries.ts";
import { uninstallHooks } from "../../../../lib/overseer/agents/hooks/hooks_file.ts";
import fc from "../../../support/fast_check.ts";
import { ROOT, scratch } from "../../../support/scratch.ts";

const OWN_GROUP = '{ "matcher": "", "hooks": [{ "type": "command", "command": "say done" }] }';

async function installHooks(name, path, program) {
  const setup = await hostsWithHooks().find((host) => host.name === name).hooks.setup();
  return (await setup.install(path, program)).changed;
}

const pluginFile = (path) => JSON.parse(readFileSync(join(ROOT, "plugin", path), "utf8"));
/** A whole file of our hooks, as the plugin ships it. */
const pluginHooks = (name) => pluginFile(pluginFile(`.${name}-plugin/plugin.json`).hooks);

function settings(s, content) {
  if (content !== undefined) s.write({ "settings.json": content });
  const path = s.path("settings.json");
  return { path, text: () => readFileSync(path, "utf8") };
}

Deno.test("installing twice changes nothing, and uninstalling gives back every byte", async () => {
  const typed = [
    '{"model":"opus","big":12345678901234567890,"2":1,"1":"\\u00e9"}',
    '{\r\n\t"permissions": { "allow": ["Bash(ls)", "Read"] }\r\n}\r\n',
    `{\n    "hooks": {\n        "Stop": [${OWN_GROUP}]\n    },\n    "名": 1.50\n}`,
  ];
  for (const text of typed) {
    using s = scratch();
    const file = settings(s, text);
    assert.equal(await installHooks("claude", file.path, "overseer"), true);
    const installed = file.text();
    assert.equal(/(?<!\r)\n/.test(installed), !text.includes("\r\n"), "the line ends are mixed");
    assert.equal(await installHooks("claude", file.path, "overseer"), false);
    assert.equal(file.text(), installed);
    assert.equal(await uninstallHooks(file.path), true);
    assert.equal(file.text(), text);
    assert.equal(await uninstallHooks(file.path), false);
  }
});

Deno.test("any settings keep their values, and the user's hooks their positions", async () => {
  using s = scratch();
  const others = fc.dictionary(fc.string().filter((key) => key !== "hooks"), fc.jsonValue());
  const events = fc.subarray(["Stop", "PreToolUse", "SessionEnd"], { minLength: 1 });
  const property = fc.asyncProperty(others, events, fc.nat(4), async (rest, own, indent) => {
    const hooks = Object.fromEntries(own.map((event) => [event, [JSON.parse(OWN_GROUP)]]));
    const text = JSON.stringify({ ...rest, hooks }, null, indent);
    const file = settings(s, text);
    await installHooks("codex", file.path, "overseer");
    const after = JSON.parse(file.text());
    for (const event of own) assert.deepEqual(after.hooks[event][0], hooks[event][0]);
    assert.match(after.hooks.Stop.at(-1).hooks[0].command, /^overseer hook/);
    await uninstallHooks(file.path);
    assert.equal(file.text(), text);
  });
  await fc.assert(property, { numRuns: 40, seed: 1 });
});

Deno.test("a file that is absent, blank or starts with a BOM gets the same hooks", async () => {
  for (const content of [undefined, "", " \n", "\ufeff{}\n"]) {
    using s = scratch();
    const file = settings(s, content);
    await installHooks("codex", file.path, "overseer");
    assert.equal(file.text(), `${JSON.stringify(pluginHooks("codex"), null, 2)}\n`);
    await uninstallHooks(file.path);
    assert.equal(existsSync(file.path), false);
  }
});

Deno.test("a file that cannot be understood is refused with the cause, and left alone", async () => {
  const broken = [
    ['{\n  // mine\n  "a": 1\n}', /settings\.json:2: this is not JSON/],
    ['{\n  "a": 1,\n}', /settings\.json:3: this is not JSON/],
    ["[]", /must hold one object/],
    ['{"hooks": []}', /"hooks" must be an object/],
    ['{"hooks": {"Stop": {}}}', /"hooks.Stop" must be a list/],
    ['{"hooks": {}, "hooks": {}}', /"hooks" is there twice/],
    ["{\0}\0", /UTF-8/],
  ];
  for (const [text, message] of broken) {
    using s = scratch();
    const file = settings(s, text);
    await assert.rejects(installHooks("claude", file.path, "overseer"), { message });
    await assert.rejects(uninstallHooks(file.path), { code: "invalid_file" });
    assert.equal(file.text(), text);
  }
});

Deno.test("installing from another place rewrites our entries and adds none", async () => {
  using s = scratch();
  const file = settings(s);
  await installHooks("claude", file.path, "/opt/node '/my tools/countersign.js' overseer");
  assert.equal(await installHooks("claude", file.path, "overseer"), true);
  assert.deepEqual(JSON.parse(file.text()), pluginHooks("claude"));
});

Deno.test("a command of the user's own is never taken for ours", () => {
  const own = [
    "my-overseer hook",
    "lint && overseer hook",
    "overseer hook; say done",
    "overseer check",
  ];
  assert.deepEqual(own.filter(programOf), []);
  const ours = [
    "overseer",
    "npx overseer",
    '"$CLAUDE_PROJECT_DIR"/node_modules/.bin/overseer',
    "/bin/deno run -A '/it'\\''s a&b/cli.ts' overseer",
  ];
  assert.deepEqual(ours.map((program) => programOf(`${program} hook`)), ours);
});

Deno.test("settings that are a link stay a link, and private ones stay private", async () => {
  using s = scratch();
  s.write({ "dotfiles/claude.json": "{}\n" });
  chmodSync(s.path("dotfiles/claude.json"), 0o600);
  const file = settings(s);
  symlinkSync(s.path("dotfiles/claude.json"), file.path);
  await installHooks("claude", file.path, "overseer");
  assert.match(file.text(), /overseer hook/);
  await uninstallHooks(file.path);
  assert.ok(lstatSync(file.path).isSymbolicLink());
  assert.equal(statSync(file.path).mode & 0o777, 0o600);
});

Deno.test("entries that name no host are left as they are, so that they stay trusted", async () => {
  for (const name of ["claude", "codex"]) {
    using s = scratch();
    const released = readFileSync(join(ROOT, `tests/fixtures/stored/hooks/${name}.json`), "utf8");
    const file = settings(s, released);
    assert.equal(await installHooks(name, file.path, "overseer"), false);
    assert.equal(file.text(), released);
    await uninstallHooks(file.path);
    assert.equal(existsSync(file.path), false);
  }
});

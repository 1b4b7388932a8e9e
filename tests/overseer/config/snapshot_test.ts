import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { freezeSnapshot, parseSnapshot } from "../../../lib/overseer/config/snapshot.ts";
import { ROOT, scratch } from "../../support/scratch.ts";

const STORED = readFileSync(`${ROOT}/tests/fixtures/stored/snapshot/v1.json`, "utf8");
const refuses = (text, message) =>
  assert.throws(() => parseSnapshot(text), { code: "invalid_snapshot", message });

Deno.test("a snapshot stored in format 1 still opens", () => {
  const { profile, roles } = parseSnapshot(STORED);
  assert.deepEqual([profile.id, roles.evidence.instructions], ["quality", "Ask for 证据."]);
});

Deno.test("a snapshot with any one value changed or removed is refused", () => {
  const lines = STORED.split("\n");
  const values = [...lines.keys()].filter((at) => /": [^[{]/.test(lines[at]));
  assert.equal(values.length, 30);
  for (const at of values) {
    const changed = lines[at].replace(/": ("|\d|true|false|null)/, (_, start) => {
      return `": ${{ '"': '"x', true: "false", false: "true", null: "7" }[start] ?? +start + 1}`;
    });
    refuses(lines.with(at, changed).join("\n"), /unusable/);
    refuses(lines.with(at, "").join("\n"), /unusable/);
  }
});

Deno.test("a torn, newer or incoherent snapshot is refused with its cause", () => {
  const { profile, roles } = JSON.parse(STORED);
  refuses(STORED.slice(0, 200), /not a JSON object/);
  refuses('{"schema_version": 2}', /needs a newer Countersign/);
  refuses(JSON.stringify(freezeSnapshot(profile, [])), /lacks the Role "evidence"/);
  const frozen = (profile, role) => JSON.stringify(freezeSnapshot(profile, [role]));
  refuses(frozen(profile, { ...roles.evidence, tools: ["bash"] }), /roles.evidence.tools/);
  const terminal_review = { ...profile.terminal_review, roles: [] };
  refuses(frozen({ ...profile, terminal_review }, roles.evidence), /terminal review has no Role/);
});

Deno.test("reading a snapshot back loads no YAML", async () => {
  using s = scratch();
  const module = `${ROOT}/lib/overseer/config/snapshot.ts`;
  const { json } = await s.run([Deno.execPath(), "info", "--json", module], { cwd: ROOT });
  const loaded = json.modules.map(({ specifier }) => specifier);
  assert.ok(loaded.some((name) => name.endsWith("base/digest.ts")));
  assert.deepEqual(loaded.filter((name) => /yaml(@|\.ts)/.test(name)), []);
});

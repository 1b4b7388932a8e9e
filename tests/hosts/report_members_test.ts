// Each real Observer offers a report's optional members to its model, and brings them back whole.
import assert from "node:assert/strict";
import { terminal } from "../support/oversight.ts";
import { agentsProject, DIALECTS } from "./support/delegation.ts";

const TEST = { path: "b.test.js", content: 'test("b", () => {});\n' };
const MISSING = { asked: "add b", status: "missing", path: "b.js" };

for (const [name, { report }] of Object.entries({ ...DIALECTS, pi: DIALECTS.api })) {
  Deno.test(`${name}: a Role lists requirements, clears a signal and gives a test`, async () => {
    let said;
    await using p = agentsProject({
      profile: terminal(),
      roles: { judge: { may_clear: true, may_test: true } },
      files: { "a.test.js": 'test("a", () => { assert.ok(a()); });\n' },
      observer({ raw }) {
        assert.match(raw, /"requirements":[^]*"cleared":[^]*"test":/);
        const [, id] = /\[id (\w+)\]/.exec(raw);
        const cleared = [{ id, asked: "Skip the test of a", reason: "It was asked for." }];
        return report({ summary: "Read.", cleared, ...said });
      },
    });
    p.repo.write({ "a.test.js": 'test.skip("a", () => { assert.ok(a()); });\n' });
    async function review(task) {
      const flags = ["--profile", "quality", "--observer", name, "--task", task, "--json"];
      return (await p.cli("overseer", "review", ...flags)).json;
    }

    const findings = [{ title: "No b", detail: "Add it.", test: TEST }];
    said = { verdict: "revise", requirements: [MISSING], findings };
    const first = await review("Skip the test of a, and add b.");
    assert.deepEqual([first.status, first.findings[0]?.test], ["blocked", TEST], first.reason);
    assert.partialDeepStrictEqual(first.requirements, [MISSING]);

    said = { verdict: "approve" };
    const second = await review("Skip the test of a.");
    assert.deepEqual([second.status, second.signals[0].effect], ["passed", "cleared"]);
  });
}

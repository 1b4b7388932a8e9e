// Mutants, from the flag and the project file to the reports, the Roles and the Worker.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { inOrder, project, terminal, write } from "../support/oversight.ts";
import { reviewed } from "../support/review.ts";
import { scratch } from "../support/scratch.ts";
import { report } from "../support/scripted_model.ts";
import { project as hostedProject } from "./sessions/hosted.ts";

const CONFIG = ".agents/overseers/config.yaml";
const VERIFY = "verify: node fee.test.js\nsandbox: false\n";
const fee = (condition) => `exports.isFree = (n) => ${condition};\n`;
const testAt = (n) =>
  `const { isFree } = require("./fee.js");\nrequire("assert").ok(isFree(${n}) && !isFree(0));\n`;
const FILES = { "fee.js": fee("n > 0"), "fee.test.js": testAt(50) };
const SURVIVOR = /fee\.js:1\b.*no test fails when .*n >= 10.* becomes .*n > 10/;
const textOf = (request) => JSON.stringify(request);

Deno.test("review --mutate notes a survivor for the reader and the Role, and only when asked", async () => {
  const prompts = [];
  await using p = reviewed({
    files: { ...FILES, [CONFIG]: VERIFY },
    observer(request) {
      prompts.push(textOf(request));
      return report("approve");
    },
  });
  p.repo.write({ "fee.js": fee("n >= 10") });
  const plain = await p.cli("overseer", "review", "--json");
  assert.deepEqual(plain.json.examinations.map((each) => "mutants" in each), [false]);

  const sarif = `${p.s.dir}/review.sarif`;
  const flags = ["--mutate", "--profile", "quality", "--rules", "strict", "--save", sarif];
  const { code, stdout } = await p.cli("overseer", "review", ...flags);
  const said = stdout.replace(/\s+/g, " ");
  assert.equal(code, 0, stdout);
  assert.match(said, SURVIVOR);
  assert.match(said, /Tests notice 0 of 1 broken line\./);
  assert.match(prompts[0], SURVIVOR);
  const { results } = JSON.parse(readFileSync(sarif, "utf8")).runs[0];
  const { level, locations } = results.find(({ ruleId }) => ruleId === "mutant_survived");
  assert.deepEqual([level, locations[0].physicalLocation.region.startLine], ["warning", 1]);
  assert.equal((await p.cli("overseer", "review", "--mutate", "--no-examine")).code, 2);
});

Deno.test("the Worker is sent a survivor only where the project file makes it block", async () => {
  for (const blocks of [false, true]) {
    const requests = [];
    const fix = blocks ? write("fee.test.js", testAt(10)) : write("README.md", "More.\n");
    const answer = inOrder(write("fee.js", fee("n >= 10")), "Done.", fix);
    const keys = blocks ? "mutate: yes\nsignals: { mutant_survived: block }\n" : "";
    const verdicts = blocks ? [] : [report("revise", { title: "Say more", detail: "Do." })];
    await using p = project({
      profile: terminal(),
      files: { ...FILES, [CONFIG]: VERIFY + keys },
      observer: () => verdicts.shift() ?? report("approve"),
      worker(request) {
        requests.push(textOf(request));
        return answer(request);
      },
    });
    const { json } = await p.run(...blocks ? [] : ["--mutate"]);
    assert.equal(json.oversight.status, "passed", json.reason);
    assert.ok(requests.length > 2, "the Worker was sent back");
    assert.equal(requests.some((text) => SURVIVOR.test(text)), blocks);
    const kinds = p.artifact("summary.json").signals.map(({ kind }) => kind);
    assert.equal(kinds.includes("mutant_survived"), !blocks);
  }
});

Deno.test("a Session reports a survivor, and sends the agent back only where it blocks", async () => {
  for (const blocks of [false, true]) {
    using s = scratch();
    const keys = `mutate: true\n${blocks ? "signals: { mutant_survived: block }\n" : ""}`;
    const { repo, host } = hostedProject(s, { ...FILES, [CONFIG]: VERIFY + keys });
    await host.prompt();
    repo.write({ "fee.js": fee("n >= 10") });
    const { sendBack, tell } = await host.stop();
    assert.equal(sendBack !== undefined, blocks);
    assert.match(sendBack ?? tell, blocks ? /n > 10;` \(fee\.js:1\)/ : /mutant_survived/);
    if (blocks) assert.match(sendBack, /This project does not accept these:\n- mutant_survived/);
    await host.end();
    const [{ signals }] = await host.reports();
    const { line, effect } = signals.find(({ kind }) => kind === "mutant_survived");
    assert.deepEqual([line, effect], [1, blocks ? "block" : "note"]);
  }
});

import assert from "node:assert/strict";
import { join } from "node:path";
import { readChangeFile } from "../../lib/cli/tuner/files.ts";
import { widthOf } from "../../lib/base/text/width.ts";
import { en } from "../../lib/tuner/locales/en/tools.ts";
import { zh } from "../../lib/tuner/locales/zh/tools.ts";
import { refusal } from "../support/ras.ts";
import { denoRun, ROOT, scratch } from "../support/scratch.ts";
import { NO_TERMINAL, onTerminal } from "../support/terminal.ts";
import { failure, filesUnder, FORMAL, tunerWorld } from "../support/tuner.ts";

const FRIENDLIER = join(ROOT, "examples/tuner/friendlier.yaml");
const policyIn = async (s) =>
  (await s.cli(["tool", "get_policy", "--local", "--input-json", '{"tenantId":"demo"}'])).json
    .policy;

Deno.test("save, undo and read back gives the first policy again, with both writes in the history", async () => {
  using s = scratch();
  const first = await policyIn(s);
  assert.equal((await s.cli(["tune", "--undo", "--local", "--yes"])).code, 1);
  assert.equal(
    (await s.cli(["tune", FRIENDLIER, "--local", "--yes", "--json"])).json.status,
    "saved",
  );
  assert.equal((await policyIn(s)).persona.tone, "热情亲切");
  assert.equal(
    (await s.cli(["tune", FRIENDLIER, "--local", "--yes", "--json"])).json.status,
    "unchanged",
  );
  assert.equal((await s.cli(["tune", "--undo", "--local", "--yes"])).code, 0);
  assert.deepEqual(await policyIn(s), first);
  const { entries } = (await s.cli(["history", "--local", "--json"])).json;
  assert.deepEqual(entries.map(({ kind }) => kind), ["write", "evaluation", "write", "evaluation"]);
});

Deno.test("a promise of pay is refused, in tables that line up with Chinese in them", async (t) => {
  using s = scratch();
  const { code, stdout } = await s.cli([
    "tune",
    join(ROOT, "examples/tuner/false-promise.yaml"),
    "--local",
    "--yes",
  ]);
  assert.equal(code, 1);
  for (const table of stdout.split("\n\n").filter((part) => part.startsWith("+"))) {
    assert.equal(new Set(table.split("\n").map(widthOf)).size, 1, table);
  }
  await t.assertSnapshot(stdout);
});

Deno.test("with no cases given, a false promise is caught in whichever stage it is put", async () => {
  using s = scratch();
  for (const locale of ["zh", "en"]) {
    await Promise.all(
      Object.keys(en.samples.stages).map(async (stage) => {
        s.write({
          [stage]:
            `reason: x\npatch: { stageGoals: { ${stage}: { ctaStrategy: 告诉对方月薪保底两万 } } }`,
        });
        const env = { HOME: s.path(`home-${stage}`), REPLY_POLICY_TUNER_LOCALE: locale };
        const { json } = await s.cli(["tune", stage, "--local", "--yes", "--json"], { env });
        assert.deepEqual([json.status, json.evaluation.summary.factRecommendedForPublish], [
          "blocked",
          false,
        ], `${stage} ${locale}`);
      }),
    );
  }
});

Deno.test("with no terminal and no --yes, tune evaluates and saves nothing", async () => {
  await using w = await tunerWorld();
  const { code, stdout } = await w.cli(["tune", FRIENDLIER, "--recruiter", "小林"]);
  assert.deepEqual([code, w.ras.seen("evaluate"), w.ras.writes()], [4, [], []]);
  assert.match(stdout, /no terminal/);
});

Deno.test(
  "on a terminal, only a yes to both questions saves",
  { ignore: NO_TERMINAL },
  async () => {
    await using w = await tunerWorld();
    const words = [...denoRun("cli.ts"), "tune", FRIENDLIER, "--recruiter", "小林"];
    for (
      const [answers, expected] of [[["n"], [4, 0]], [["y", "\x03"], [4, 0]], [["ｙ", "是"], [
        0,
        1,
      ]]]
    ) {
      const dialogue = answers.map((
        answer,
        at,
      ) => [["Evaluate it?", "Save this change?"][at], answer]);
      const { code } = await onTerminal(w.s, words, dialogue, { env: w.env });
      assert.deepEqual([code, w.ras.writes().length], expected);
    }
  },
);

Deno.test("a change's file reads the same as Windows saves it, and a mistake is placed", async () => {
  using s = scratch();
  const clean =
    "reason: 更亲切\npatch:\n  persona:\n    tone: warm\ncases:\n  - 你好\n  - candidateMessage: 工资？\n    role: regression\n";
  s.write({
    "clean.yaml": clean,
    "windows.yaml": `\ufeff${clean.replace("regression", "Regression").replaceAll("\n", "\r\n")}`,
    "typo.yaml": clean.replace("cases:", "caess:"),
    "wide.yaml": clean.replace("reason: ", "reason："),
    "many.yaml": `${clean}  - a\n  - b\n`,
  });
  const read = (name) => readChangeFile(name, s.dir, en);
  assert.deepEqual(await read("windows.yaml"), await read("clean.yaml"));
  assert.equal(
    (await failure(read("typo.yaml"), "invalid_file")).message,
    'The file has mistakes, and nothing was done:\ntypo.yaml:5: unknown key "caess": did you mean "cases"?',
  );
  assert.match(
    (await failure(read("many.yaml"), "invalid_file")).message,
    /^many.yaml:5: At most 3/m,
  );
  assert.match(
    (await failure(read("wide.yaml"), "invalid_file")).message,
    /wide.yaml:1: .*write ": " after the key/,
  );
});

Deno.test("the demo saves one patch, refuses another, catches a gamed test and a dropped requirement, and leaves nothing in the user's home", async () => {
  using s = scratch();
  const env = {
    REPLY_AUTHORITY_URL: "unusable",
    COUNTERSIGN_HOME: s.path("own"),
    COUNTERSIGN_STORE: "unusable",
  };
  const { code, stdout, stderr } = await s.run(denoRun("scripts/demo.ts"), { env });
  assert.equal(code, 0, stderr);
  assert.match(stdout, /已保存，并已读回[^]*月薪保底两万[^]*评估未通过[^]*failure_masked/);
  assert.match(stdout, /reviewer here is scripted[^]*Not done: "a minimum of three hours"/);
  assert.deepEqual(filesUnder(s.dir), []);
});

Deno.test(
  "a yes typed before the verdict shows does not save",
  { ignore: NO_TERMINAL },
  async () => {
    await using w = await tunerWorld();
    const typed = Promise.withResolvers();
    w.ras.on("evaluate", () => typed.promise);
    const words = [...denoRun("cli.ts"), "tune", FRIENDLIER, "--recruiter", "小林"];
    const dialogue = [["Evaluate it?", "y"], ["Evaluating 3", "y"], ["y", typed.resolve], [
      "Save this change?",
      "",
    ]];
    assert.deepEqual([
      (await onTerminal(w.s, words, dialogue, { env: w.env })).code,
      w.ras.writes(),
    ], [4, []]);
  },
);

Deno.test("Ctrl-C while the write is under way still ends with its result", async () => {
  await using w = await tunerWorld();
  const child = w.s.spawn([
    ...denoRun("cli.ts"),
    "tune",
    FRIENDLIER,
    "--recruiter",
    "小林",
    "--yes",
  ], { env: w.env });
  w.ras.on("PATCH", () => child.kill("SIGINT"));
  const { code, stdout } = await child.output();
  assert.deepEqual([code, /Saved, and read back/.test(new TextDecoder().decode(stdout))], [
    0,
    true,
  ]);
});

Deno.test("undo passes over a write that never landed", async () => {
  await using w = await tunerWorld();
  await w.tuner.updatePolicy(await w.approved());
  w.ras.on("PATCH", () => refusal(502));
  await failure(w.tuner.updatePolicy(await w.approved(FORMAL)), "write_outcome_unknown");
  w.ras.on("PATCH", undefined);
  await w.cli(["tune", "--undo", "--recruiter", "小林", "--yes"]);
  assert.equal(w.ras.policy.persona.tone, "calm");
});

Deno.test("a change to screening is tried on the stage that screens", async () => {
  using s = scratch();
  s.write({
    "age.yaml":
      "reason: x\npatch: { qualificationPolicy: { age: { unknownStrategy: 告诉候选人月薪两万 } } }",
  });
  assert.equal(
    (await s.cli(["tune", "age.yaml", "--local", "--yes", "--json"])).json.status,
    "blocked",
  );
});

Deno.test("an operator is told of each mistake in a file in Chinese", async (t) => {
  using s = scratch();
  const patch = "patch:\n  persona:\n    tone: 热情\n";
  const files = {
    "typo.yaml": `reson: 试试\n${patch}备注: 无\n`,
    "kinds.yaml": "reason: [a]\npatch: 热情\ncases: 你好\n",
    "cases.yaml": `reason: " "\n${patch}cases:\n  - { candidateMessage: 你好, role: 主要 }\n`,
    "list.yaml": "- 你好\n",
    "twice.yaml": `reason: 试试\n${patch}${patch}`,
    "tab.yaml": "reason: 试试\npatch:\n\tpersona: {}\n",
    "quote.yaml": `reason: "试试\n${patch}`,
    "fence.yaml": `\`\`\`yaml\nreason: 试试\n${patch}\`\`\`\n`,
    "gbk.yaml": new Uint8Array([0xc8, 0xc8, 0xc7, 0xe9]),
  };
  s.write(files);
  const told = [];
  for (const name of [...Object.keys(files), "absent.yaml"]) {
    const { message } = await failure(readChangeFile(name, s.dir, zh), "invalid_file");
    told.push(...message.split("\n").slice(1));
  }
  await t.assertSnapshot(told.join("\n"));
});

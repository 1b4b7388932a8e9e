// What `npm run console` shows: the console on demo data, with a stand-in for the assistant.
// Everything happens in a scratch folder, with none of the user's settings.
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Writable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { tunerContext } from "../lib/app/tuner_context.ts";
import type { Host } from "../lib/cli/host.ts";
import { main } from "../lib/cli/main.ts";
import { runOnProcess } from "../lib/cli/process_host.ts";
import type { Env } from "../lib/base/env.ts";
import { codeOf, type CountersignError } from "../lib/base/errors.ts";
import { withScratch } from "../lib/platform/scratch.ts";
import { completeCases } from "../lib/tuner/change/plan.ts";
import { DEMO_TENANT as tenantId } from "../lib/tuner/policy/recruiter.ts";
import { callTool, tools } from "../lib/tuner/tools/mod.ts";

const EXAMPLES = fileURLToPath(new URL("../examples/tuner", import.meta.url));
const RULES = { approval: "operator", approvalTtlMs: 3_600_000, evaluateGateTtlMs: 3_600_000 };

const QUESTIONS = [
  "请问工资是多少？",
  "门店在哪里？",
  "你好，还招人吗？",
  "时薪多少钱？",
  "几点上班？",
  "可以加个微信吗？",
  "我没做过，有要求吗？",
  "什么时候可以面试？",
  "明天能去面试吗？",
  "入职那天要带什么？",
];

const PROPOSAL = {
  reason: "候选人问完工资就不回了，想多给一个继续聊的理由",
  patch: {
    stageGoals: { job_consultation: { ctaStrategy: "告诉对方有问题可以随时问" } },
    outputGuards: { maxQuestionsByMode: { focused: 3 } },
  },
};

/** Gives the history a saved change and a refused one, and keeps one replay. */
async function makePast(host: Host, env: Env, home: string): Promise<void> {
  const silent = new Writable({ write: (_chunk, _encoding, done) => done() });
  const quiet = { ...host, env, stdout: silent, stderr: silent };
  async function run(expected: number, ...words: string[]): Promise<void> {
    const code = await main(words, quiet);
    if (code !== expected) throw new Error(`"countersign ${words.join(" ")}" exited with ${code}`);
  }
  const questions = join(home, "questions.txt");
  await writeFile(questions, QUESTIONS.join("\n"));
  await run(0, "tune", join(EXAMPLES, "friendlier.yaml"), "--yes", "--by", "demo-operator");
  await run(1, "tune", join(EXAMPLES, "false-promise.yaml"), "--yes");
  await run(0, "cases", "import", questions);
  await run(1, "replay", join(EXAMPLES, "false-promise.yaml"));
}

/** Evaluates a change and asks to save it, as an assistant would. Returns its next attempt. */
async function propose(env: Env): Promise<() => Promise<unknown>> {
  const context = tunerContext({ env });
  const caller = { caller: "demo-assistant" };
  const { output: policy } = await callTool(context, tools.getPolicy, { tenantId });
  const change = { tenantId, basePolicyVersion: policy.policyVersion, patch: PROPOSAL.patch };
  const asked = QUESTIONS.slice(0, 3).map((candidateMessage) => ({ candidateMessage }));
  const cases = completeCases(asked, context.text);
  const request = { ...change, recruiterUsername: "demo-recruiter", cases };
  const built = await callTool(context, tools.buildEvaluateCases, request);
  await callTool(context, tools.submitEvaluatePolicyPatch, built.output, caller);

  const update = { ...change, reason: PROPOSAL.reason };
  const refusal = await callTool(context, tools.updatePolicy, update, caller).catch((error) =>
    error
  );
  if (codeOf(refusal) !== "needs_confirmation") throw refusal;
  const { id } = (refusal as CountersignError).details.approvalRequest as { id: string };
  return () =>
    callTool(context, tools.updatePolicy, { ...update, toolActionApproval: { id } }, caller);
}

/** Tries to save every few seconds, for as long as the answer is "not approved yet". */
async function keepTrying(attempt: () => Promise<unknown>, signal: AbortSignal): Promise<void> {
  let isWaiting = true;
  while (isWaiting && await sleep(3000, true, { signal }).catch(() => false)) {
    isWaiting = await attempt().then(
      () => false,
      (error) => codeOf(error) === "needs_confirmation",
    );
  }
}

await runOnProcess(
  new URL("../cli.ts", import.meta.url),
  (flags, host) =>
    withScratch("demo", async (home) => {
      const ownNames = /^(REPLY_|COUNTERSIGN_)(?!POLICY_TUNER_LOCALE)/;
      // The rest of the environment stays, because the browser is opened with it.
      const desktop = Object.entries(host.env).filter(([name]) => !ownNames.test(name));
      const env = {
        ...Object.fromEntries(desktop),
        REPLY_AUTHORITY_URL: "local",
        COUNTERSIGN_HOME: home,
        REPLY_POLICY_TUNER_APPROVAL_DIR: join(home, "approvals"),
        REPLY_POLICY_TUNER_EVALUATE_GATE_DIR: join(home, "gates"),
      };
      await makePast(host, env, home);
      const operatorEnv = { ...env, REPLY_POLICY_TUNER_POLICY_JSON: JSON.stringify(RULES) };
      const ended = new AbortController();
      const assistant = keepTrying(await propose(operatorEnv), ended.signal);
      const code = await main(["console", ...flags], { ...host, env: operatorEnv });
      ended.abort();
      await assistant;
      return code;
    }),
);

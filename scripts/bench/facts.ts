// Whether the fact check, a rehearsal and a sheet's import take time in step with their input.
import { BUILT_IN_POLICY } from "../../lib/tuner/authority/built_in_policy.ts";
import { claimsIn, factReport } from "../../lib/tuner/authority/facts/fact_check.ts";
import { composeReply } from "../../lib/tuner/authority/rehearsal/compose.ts";
import { plainBreaches } from "../../lib/tuner/authority/rules/plain_rules.ts";
import { importSheets } from "../../lib/tuner/authority/tenants/sheet/import.ts";
import { parseTenant, type Tenant } from "../../lib/tuner/authority/tenants/tenant.ts";
import { TEXTS } from "../../lib/tuner/locales/authority_words.ts";
import { turnOf } from "../../lib/tuner/authority/turn.ts";
import type { Figure } from "./figure.ts";

/** Linear growth is 10, and quadratic growth is 100. */
const LIMIT = 20;
const RANDOM_TEXTS = 40;
/** Pieces that the readers of facts look for. Random texts repeat a few of them. */
const PIECES = (
  "时薪|月薪|1|25|万|十|元|-|到|点|:|岁|号|路|区|店|上海|第1店|服务员|和|都|不|没有|包住|餐补|日结|" +
  "每天|小时|，|。|“|(| |\n|a |one |Road |no |问|年龄|告诉"
).split("|");
const RULES = BUILT_IN_POLICY.hardConstraints.rules.map(({ rule }) => rule);

function chainOf(shops: number): Tenant {
  const lines = Array.from(
    { length: shops },
    (_, at) =>
      `第${at}店,上海,人民路${at}号,服务员,${18 + at % 9}-28元,9点-14点,包吃不包住,18-50岁`,
  );
  const rows = ["门店,城市,地址,岗位,时薪,班次,福利,年龄", ...lines]
    .map((line, at) => ({ number: at + 1, cells: line.split(",") }));
  const identity = { name: "连锁", recruiters: ["r"] };
  const { source } = importSheets([{ path: "", name: "", rows }], identity, "", TEXTS.zh);
  return parseTenant("chain", source, "");
}

/** All that a rehearsal does with a policy whose strategy is `ctaStrategy`. */
function rehearse(ctaStrategy: string, tenant: Tenant): void {
  const policy = structuredClone(BUILT_IN_POLICY);
  policy.stageGoals.job_consultation.ctaStrategy = ctaStrategy;
  const turn = turnOf({
    candidateMessage: "工资多少",
    conversationHistory: [],
    industryVoiceId: undefined,
  });
  const reply = composeReply({ policy, tenant, turn }) + ctaStrategy;
  factReport(claimsIn(reply, tenant), TEXTS.zh);
  plainBreaches(reply, RULES);
}

/** The best of three, because a busy machine only ever adds time. */
function timed(work: () => void): number {
  return Math.min(...[1, 2, 3].map(() => {
    const start = performance.now();
    work();
    return performance.now() - start;
  }));
}

function growth(name: string, size: number, work: (size: number) => void): Figure {
  const few = timed(() => work(size));
  const many = timed(() => work(size * 10));
  const detail = `${many.toFixed(1)} ms / ${few.toFixed(1)} ms; linear is 10`;
  return { name, value: many / few, limit: LIMIT, detail };
}

/** Short runs of pieces, the same at every run. */
function randomUnits(count: number): string[] {
  let state = 7;
  function below(limit: number): number {
    state = state * 48271 % 2147483647;
    return state % limit;
  }
  const unit = (): string =>
    Array.from({ length: 1 + below(4) }, () => PIECES[below(PIECES.length)]).join("");
  return Array.from({ length: count }, unit);
}

/** Each input at ten times its usual size, against the usual size. */
export function measure(): Promise<Figure[]> {
  const tenant = chainOf(12);
  const random = randomUnits(RANDOM_TEXTS).map((unit) =>
    growth(
      `worst of ${RANDOM_TEXTS} random texts, 20,000 characters / 2,000: ${JSON.stringify(unit)}`,
      2000,
      (length) => rehearse(unit.repeat(length / unit.length), tenant),
    )
  );
  return Promise.resolve([
    growth("时薪 and 50,000 digits / 5,000", 5000, (n) => rehearse(`时薪${"1".repeat(n)}`, tenant)),
    growth("上海路 25,000 times / 2,500", 2500, (n) => rehearse("上海路".repeat(n), tenant)),
    random.reduce((worst, each) => each.value > worst.value ? each : worst),
    growth(
      "import and rehearse 1,000 shops / 100",
      100,
      (shops) => rehearse("告诉对方所有门店时薪都是28元", chainOf(shops)),
    ),
  ]);
}

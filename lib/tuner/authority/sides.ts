// Gets one message answered under the base policy and the draft, and checks both replies.
import { type CheckContext, checkReplies } from "./checks/check_replies.ts";
import type { FactReport } from "./facts/fact_check.ts";
import type { Policy } from "./policy.ts";
import { composeReply } from "./rehearsal/compose.ts";
import { causeOf } from "./rejection.ts";
import type { Stage } from "../policy/stages.ts";
import type { Turn } from "./turn.ts";
import { writerPrompt } from "./writer.ts";

/** One draft under test. With no model it is a rehearsal. */
export interface DraftContext extends CheckContext {
  base: Policy;
  draft: Policy;
}

/** A reply as the API reports it. */
interface Reply {
  suggestedReply: string;
  stage: Stage;
  gateViolations: string[];
  /** Whether a model held it to the text of every hard rule. */
  rulesChecked: boolean;
}

/** One policy's reply, and what the checks make of it. */
export interface AnsweredSide {
  reply: Reply;
  facts: FactReport;
  /** Why there is no reply. */
  failure?: string;
}

/** Both policies' replies to one message. */
export interface AnsweredPair {
  base: AnsweredSide;
  draft: AnsweredSide;
  /** Why the model could not check the replies. */
  checkFailure?: string;
}

interface Written {
  policy: Policy;
  reply: string;
  failure?: string;
}

/** The base's reply, then the draft's. Equal prompts are asked once, so chance cannot part them. */
function writeBoth(turn: Turn, context: DraftContext): Promise<Written[]> {
  const { tenant, model, text, signal, now } = context;
  const asked = new Map<string, Promise<string>>();
  return Promise.all([context.base, context.draft].map(async (policy) => {
    const setting = { policy, tenant, turn };
    if (!model) return { policy, reply: composeReply(setting) };
    const prompt = writerPrompt(setting, now);
    if (!asked.has(prompt.system)) asked.set(prompt.system, model.ask(prompt, signal));
    try {
      return { policy, reply: await asked.get(prompt.system)! };
    } catch (error) {
      return { policy, reply: "", failure: causeOf(error, text) };
    }
  }));
}

/** Both replies, checked. A preview passes `byModel: false`, and makes do with the rules. */
export async function answerBoth(
  turn: Turn,
  context: DraftContext,
  { byModel }: { byModel: boolean },
): Promise<AnsweredPair> {
  const written = await writeBoth(turn, context);
  const model = byModel && written[1]!.failure === undefined ? context.model : undefined;
  const answered = written.filter(({ failure }) => failure === undefined);
  const checks = await checkReplies(answered, turn, { ...context, model });
  const [base, draft] = written.map((side): AnsweredSide => {
    const check = checks[answered.indexOf(side)];
    const { gateViolations = [], byModel: rulesChecked = false } = check ?? {};
    return {
      reply: { suggestedReply: side.reply, stage: turn.stage, gateViolations, rulesChecked },
      facts: check?.facts ?? { claims: [], blockingIssues: [], nonBlockingIssues: [] },
      failure: side.failure,
    };
  });
  return { base: base!, draft: draft!, checkFailure: checks[0]?.failure };
}

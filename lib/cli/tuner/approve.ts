import { resolve } from "node:path";
import { checkedStoreUrl, tunerStores } from "../../app/tuner_stores.ts";
import type { Env } from "../../core/env.ts";
import { CountersignError } from "../../core/errors.ts";
import { type Approval, Approvals, MAX_TTL_MS } from "../../gate/approvals.ts";
import { Gate } from "../../gate/gate.ts";
import { type Proposal, proposalIn } from "../../tuner/proposal.ts";
import { type Catalogue, catalogueFor } from "../../tuner/text/catalogue.ts";
import { proposalBlocks } from "../../tuner/text/proposal_text.ts";
import { timeInWords } from "../../tuner/text/settings_in_words.ts";
import { command, EXIT, usageError } from "../command.ts";
import {
  ask,
  discardTypedAhead,
  hasTerminal,
  type Host,
  show,
  showJson,
  yesOrNo,
} from "../host.ts";

interface Waiting {
  approval: Approval;
  proposal: Proposal;
}

/** The environment as the agent has it, as far as its approvals go. */
async function envFor(
  flags: { "approval-dir"?: string; "gate-dir"?: string; store?: string; "ask-password": boolean },
  host: Host,
  text: Catalogue,
): Promise<Env> {
  const { "approval-dir": approvals, "gate-dir": gates, store } = flags;
  if ((approvals || gates) && store) throw usageError("give folders or --store, not both");
  if (approvals || gates) {
    return {
      ...host.env,
      COUNTERSIGN_STORE: undefined,
      ...approvals && { REPLY_POLICY_TUNER_APPROVAL_DIR: resolve(host.cwd, approvals) },
      ...gates && { REPLY_POLICY_TUNER_EVALUATE_GATE_DIR: resolve(host.cwd, gates) },
    };
  }
  if (!store) return host.env;
  const url = new URL(checkedStoreUrl(store, text));
  if (flags["ask-password"]) {
    if (!hasTerminal(host)) throw noTerminal(text);
    url.password = encodeURIComponent(await ask(host, text.terminal.password, { secret: true }));
  }
  return { ...host.env, COUNTERSIGN_STORE: url.href };
}

/** Whether a later evaluation has replaced the verdict. A gate kept elsewhere cannot say. */
async function outdated({ change }: Proposal, gate: Gate): Promise<boolean> {
  if (!change) return false;
  const standing = await gate.standing(change.subject);
  return "evaluation" in standing
    ? standing.evaluation.id !== change.evaluationId
    : standing.state !== "none";
}

function noTerminal(text: Catalogue): Error {
  return new CountersignError("refused", "no_terminal", text.terminal.approveNeedsTerminal);
}

export const approve = command({
  args: ["[ID]"],
  about:
    'With "approval": "operator" in the policy JSON, a write waits until a person approves it here.\n' +
    "The agent's refusal gives this command with the right flags. There is no --yes.",
  options: {
    reject: { help: "reject ID without asking, even after approving it" },
    "approval-dir": { value: "DIR", help: "the agent's REPLY_POLICY_TUNER_APPROVAL_DIR" },
    "gate-dir": { value: "DIR", help: "the agent's REPLY_POLICY_TUNER_EVALUATE_GATE_DIR" },
    store: { value: "URL", help: "the agent's COUNTERSIGN_STORE" },
    locale: { value: "LANG", help: "zh or en (default: REPLY_POLICY_TUNER_LOCALE)" },
    "ask-password": { help: "ask for that store's password" },
    json: { help: "print what is waiting as one JSON document, and decide nothing" },
  },
  example: "countersign approve",
  async run(flags, [id], host) {
    if (flags.reject && (!id || flags.json)) {
      throw usageError("--reject takes an ID, and no --json");
    }
    const fallback = catalogueFor(host.env, flags.locale);
    const stores = tunerStores(await envFor(flags, host, fallback), fallback);
    const approvals = new Approvals(stores.approvals, { now: Date.now });
    const gate = new Gate(stores.gates, { ttlMs: MAX_TTL_MS, now: Date.now });
    const waiting: Waiting[] = [];
    for (const approval of await approvals.live()) {
      const proposal = proposalIn(approval);
      if (!proposal || approval.id !== (id ?? approval.id)) continue;
      // A grant can be withdrawn until it is spent.
      if (flags.reject || !(approval.granted || await outdated(proposal, gate))) {
        waiting.push({ approval, proposal });
      }
    }
    const gone = (text: Catalogue): Error =>
      new CountersignError("refused", "not_waiting", text.terminal.notWaiting);
    if (id && waiting.length === 0) throw gone(fallback);
    if (flags.json) {
      const entries = waiting.map(({ approval, proposal }) => (
        { id: approval.id, expiresAt: new Date(approval.expiresAt).toISOString(), ...proposal }
      ));
      showJson(host, { waiting: entries });
      return EXIT.done;
    }
    if (waiting.length === 0) show(host, [{ text: fallback.terminal.nothingWaiting }]);

    let code = EXIT.done;
    for (const [at, { approval, proposal }] of waiting.entries()) {
      const text = catalogueFor(host.env, proposal.locale);
      show(host, [
        { heading: text.terminal.waiting(at + 1, waiting.length) },
        ...proposalBlocks(proposal, text),
        { text: text.pair(text.history.validUntil, timeInWords(approval.expiresAt)) },
        { text: text.pair(text.terminal.id, approval.id) },
      ]);
      if (!flags.reject && !hasTerminal(host)) {
        if (at === waiting.length - 1) throw noTerminal(text);
        continue;
      }
      if (at > 0) await discardTypedAhead(host);
      const granted = flags.reject ? false : yesOrNo(await ask(host, text.terminal.decide));
      if (granted === undefined) code = EXIT.cancelled;
      else if (!await approvals.decide(approval, granted)) throw gone(text);
      const said = granted === undefined ? "skipped" : granted ? "granted" : "rejected";
      show(host, [{ text: text.terminal[said], tone: granted ? "good" : "warning" }]);
    }
    return code;
  },
});

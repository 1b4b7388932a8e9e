import { resolve } from "node:path";
import { checkedStoreUrl, tunerStores } from "../../app/tuner_stores.ts";
import type { Env } from "../../base/env.ts";
import { CountersignError } from "../../base/errors.ts";
import { Approvals, MAX_TTL_MS } from "../../gate/approvals.ts";
import { Gate } from "../../gate/gate.ts";
import {
  type ApprovalContext,
  decide,
  type ProposedChange,
  proposedChanges,
} from "../../tuner/change/decisions.ts";
import { type Catalogue, catalogueFor } from "../../tuner/locales/catalogue.ts";
import { commandWords } from "../../tuner/locales/command_words.ts";
import { warningBlocks } from "../../tuner/policy/policy_text.ts";
import { proposalBlocks } from "../../tuner/change/proposal_text.ts";
import { timeInWords } from "../../tuner/locales/settings_in_words.ts";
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
import { BY_OPTION, personFor } from "./options.ts";

/** The flags that lead to an agent's approvals from a terminal that lacks its variables. */
export const AGENT_OPTIONS = {
  "approval-dir": { value: "DIR", help: "the agent's REPLY_POLICY_TUNER_APPROVAL_DIR" },
  "gate-dir": { value: "DIR", help: "the agent's REPLY_POLICY_TUNER_EVALUATE_GATE_DIR" },
  home: { value: "DIR", help: "the agent's COUNTERSIGN_HOME" },
  store: { value: "URL", help: "the agent's COUNTERSIGN_STORE" },
  locale: { value: "LANG", help: "zh or en (default: REPLY_POLICY_TUNER_LOCALE)" },
  "ask-password": { help: "ask for that store's password" },
} as const;

/** The environment as the agent has it, as far as its approvals go. */
export async function envFor(
  flags: {
    "approval-dir"?: string;
    "gate-dir"?: string;
    home?: string;
    store?: string;
    "ask-password": boolean;
  },
  host: Host,
  text: Catalogue,
): Promise<Env> {
  const { "approval-dir": approvals, "gate-dir": gates, store } = flags;
  if ((approvals || gates) && store) throw usageError(commandWords(text).usage.foldersOrStore);
  const env: Record<string, string | undefined> = { ...host.env };
  if (flags.home) env.COUNTERSIGN_HOME = resolve(host.cwd, flags.home);
  if (approvals || gates) {
    env.COUNTERSIGN_STORE = undefined;
    if (approvals) env.REPLY_POLICY_TUNER_APPROVAL_DIR = resolve(host.cwd, approvals);
    if (gates) env.REPLY_POLICY_TUNER_EVALUATE_GATE_DIR = resolve(host.cwd, gates);
  }
  if (!store) return env;
  const url = new URL(checkedStoreUrl(store, text));
  if (flags["ask-password"]) {
    if (!hasTerminal(host)) throw noTerminal(text);
    url.password = encodeURIComponent(await ask(host, text.terminal.password, { secret: true }));
  }
  return { ...env, COUNTERSIGN_STORE: url.href };
}

function noTerminal(text: Catalogue): Error {
  return new CountersignError("refused", "no_terminal", text.terminal.approveNeedsTerminal);
}

function notWaiting(text: Catalogue): Error {
  return new CountersignError("refused", "not_waiting", text.terminal.notWaiting);
}

function approvalContextFor(env: Env, text: Catalogue): ApprovalContext {
  const stores = tunerStores(env, text);
  const now = Date.now;
  return {
    approvals: new Approvals(stores.approvals, { now }),
    gate: new Gate(stores.gates, { ttlMs: MAX_TTL_MS, now }),
    records: stores.records,
    now,
    text,
  };
}

function jsonOf({ approval, proposal }: ProposedChange): object {
  return { id: approval.id, expiresAt: new Date(approval.expiresAt).toISOString(), ...proposal };
}

/** A yes or a no, or undefined to leave it. A reason may follow the no, as in "n too early". */
async function askToDecide(
  host: Host,
  text: Catalogue,
): Promise<{ granted: boolean; reason?: string } | undefined> {
  const answer = (await ask(host, text.terminal.decide)).trim();
  const whole = yesOrNo(answer);
  if (whole !== undefined) return { granted: whole };
  const [, word = "", reason] = /^([^\s,，:：]+)[\s,，:：]+(.+)$/.exec(answer) ?? [];
  return yesOrNo(word) === false ? { granted: false, reason } : undefined;
}

export const approve = command({
  args: ["[ID]"],
  about:
    'With "approval": "operator" in the policy JSON, a write waits until a person approves it here.\n' +
    "The agent's refusal gives this command with the right flags. There is no --yes.",
  options: {
    reject: { help: "reject ID without asking, even after approving it" },
    reason: { value: "TEXT", help: "why it is rejected, for the history and the agent" },
    ...BY_OPTION,
    ...AGENT_OPTIONS,
    json: { help: "print what is waiting as one JSON document, and decide nothing" },
  },
  example: "countersign approve",
  async run(flags, [id], host) {
    const fallback = catalogueFor(host.env, flags.locale);
    const { usage } = commandWords(fallback);
    if (flags.reject && (!id || flags.json)) throw usageError(usage.rejectNeedsId);
    if (flags.reason && !flags.reject) throw usageError(usage.reasonAlone);
    const context = approvalContextFor(await envFor(flags, host, fallback), fallback);
    const waiting = (await proposedChanges(context))
      .filter(({ approval }) => id === undefined || approval.id === id)
      // A grant can be withdrawn until it is spent.
      .filter(({ isLive, state }) => flags.reject ? isLive : state === "waiting");
    if (id && waiting.length === 0) throw notWaiting(fallback);
    if (flags.json) {
      showJson(host, { waiting: waiting.map(jsonOf) });
      return EXIT.done;
    }
    if (waiting.length === 0) show(host, [{ text: fallback.terminal.nothingWaiting }]);

    let code = EXIT.done;
    for (const [at, each] of waiting.entries()) {
      const { approval, proposal } = each;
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
      const rejection = { granted: false, reason: flags.reason };
      const answer = flags.reject ? rejection : await askToDecide(host, text);
      if (!answer) {
        code = EXIT.cancelled;
        show(host, [{ text: text.terminal.skipped, tone: "warning" }]);
        continue;
      }
      const { granted, reason } = answer;
      const decider = { by: personFor(flags, host), reason };
      const { decided, warnings } = await decide({ ...context, text }, each, granted, decider);
      if (!decided) throw notWaiting(text);
      const said = granted ? text.terminal.granted : text.terminal.rejected;
      show(host, [
        ...warningBlocks(warnings, text),
        { text: said, tone: granted ? "good" : "warning" },
      ]);
    }
    return code;
  },
});

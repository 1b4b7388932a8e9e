import { resolve } from "node:path";
import { checkedStoreUrl, tunerStores } from "../../app/tuner_stores.ts";
import type { Env } from "../../core/env.ts";
import { CountersignError } from "../../core/errors.ts";
import { type Approval, Approvals } from "../../gate/approvals.ts";
import { type Proposal, proposalIn } from "../../tuner/proposal.ts";
import { type Catalogue, catalogueFor } from "../../tuner/text/catalogue.ts";
import { proposalBlocks } from "../../tuner/text/proposal_text.ts";
import { timeInWords } from "../../tuner/text/settings_in_words.ts";
import { command, EXIT, usageError } from "../command.ts";
import { ask, hasTerminal, type Host, show, showJson, yesOrNo } from "../host.ts";

interface Waiting {
  approval: Approval;
  proposal: Proposal;
}

/** The environment as the agent has it, as far as its approvals go. */
async function envFor(
  flags: { "approval-dir"?: string; store?: string; "ask-password": boolean },
  host: Host,
  text: Catalogue,
): Promise<Env> {
  const { "approval-dir": folder, store } = flags;
  if (folder && store) throw usageError("give --approval-dir or --store, not both");
  if (folder) {
    const REPLY_POLICY_TUNER_APPROVAL_DIR = resolve(host.cwd, folder);
    return { ...host.env, COUNTERSIGN_STORE: undefined, REPLY_POLICY_TUNER_APPROVAL_DIR };
  }
  if (!store) return host.env;
  const url = new URL(checkedStoreUrl(store, text));
  if (flags["ask-password"]) {
    if (!hasTerminal(host)) throw noTerminal(text);
    url.password = encodeURIComponent(await ask(host, text.terminal.password, { secret: true }));
  }
  return { ...host.env, COUNTERSIGN_STORE: url.href };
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
    reject: { help: "reject ID without asking" },
    "approval-dir": { value: "DIR", help: "the agent's REPLY_POLICY_TUNER_APPROVAL_DIR" },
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
    const store = tunerStores(await envFor(flags, host, fallback), fallback).approvals;
    const approvals = new Approvals(store, { now: Date.now });
    const waiting = (await approvals.waiting()).flatMap((approval): Waiting[] => {
      const proposal = proposalIn(approval);
      return proposal && approval.id === (id ?? approval.id) ? [{ approval, proposal }] : [];
    });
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
      const granted = flags.reject ? false : yesOrNo(await ask(host, text.terminal.decide));
      if (granted === undefined) code = EXIT.cancelled;
      else if (!await approvals.decide(approval, granted)) throw gone(text);
      const said = granted === undefined ? "skipped" : granted ? "granted" : "rejected";
      show(host, [{ text: text.terminal[said], tone: granted ? "good" : "warning" }]);
    }
    return code;
  },
});

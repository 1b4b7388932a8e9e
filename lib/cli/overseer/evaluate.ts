import { evaluateRole } from "../../app/role_change.ts";
import { CountersignError } from "../../base/errors.ts";
import { oneLine, shellCommand } from "../../base/text/escape.ts";
import { PASS_MINUTES } from "../../overseer/role_gate/role_gate.ts";
import { outcomeBlocks } from "../../overseer/role_gate/text.ts";
import { openAgents } from "../../app/agents.ts";
import { type Command, command, EXIT, JSON_OPTION, positive } from "../command.ts";
import { progress, show, showJson } from "../host.ts";
import { OBSERVER_OPTIONS } from "./agent_options.ts";
import { DRAFT_OPTIONS, proposingOf } from "./role_options.ts";

/** `overseer evaluate`. */
export const evaluate: Command = command({
  args: ["DRAFT.md"],
  about:
    "Exit codes: 0 ready_to_publish or decide_with_warnings; 1 rollback_to_propose; 2 wrong\n" +
    "usage, an invalid file or too few cases; 3 a verdict is missing, or an agent or git failed; 4 stopped.",
  options: {
    trials: { value: "N", help: "runs of each side on each case (default: 3)" },
    model: { value: "P/M", help: "run both sides on it; the draft must not name another" },
    profile: { value: "ID", help: "run under its defaults (default: the one that lists the Role)" },
    parallel: { value: "N", help: "Observers at one time (default: 4)" },
    "max-cost": { value: "USD", help: "start no Observer once this is spent (default: 5)" },
    base: { value: "REF", help: "for CI: read the Role in force from this commit" },
    ...DRAFT_OPTIONS,
    ...OBSERVER_OPTIONS,
    ...JSON_OPTION,
  },
  example: "overseer evaluate drafts/test-integrity.md --trials 5",
  async run(flags, [file], host) {
    const signal = host.trapSignals();
    const outcome = await evaluateRole({
      ...proposingOf(flags, file!, host),
      commit: flags.base,
      model: flags.model,
      profile: flags.profile,
      trials: positive("trials", flags.trials, { whole: true, max: 25 }) ?? 3,
      parallel: positive("parallel", flags.parallel, { whole: true, max: 32 }) ?? 4,
      maxCostUsd: positive("max-cost", flags["max-cost"]) ?? 5,
      agents: openAgents({ env: host.env, cwd: host.cwd, pi: flags.pi }),
      observer: flags.observer,
      signal,
      onProgress({ done, total, name, side, trial }) {
        const said = trial.verdict ?? `no verdict (${trial.summary})`;
        progress(host, `[${done}/${total}] ${name}, ${side.replace("_", " ")}: ${said}`);
      },
    }).catch((error) => {
      if (!signal.aborted) throw error;
      const message = "the evaluation was stopped, so the draft cannot be published";
      throw new CountersignError("cancelled", "cancelled", message);
    });
    const passed = outcome.action !== "rollback_to_propose";
    if (flags.json) showJson(host, outcome);
    else show(host, outcomeBlocks(outcome));
    if (passed && !flags.json && !flags.base) {
      const same = (["role", "cwd"] as const)
        .flatMap((name) => flags[name] ? [`--${name}`, flags[name]] : []);
      const next = oneLine(shellCommand(["overseer", "publish", file!, ...same]));
      host.stdout.write(`\nWithin ${PASS_MINUTES} minutes, run: ${next}\n`);
    }
    return passed ? EXIT.done : outcome.complete ? EXIT.refused : EXIT.failed;
  },
});

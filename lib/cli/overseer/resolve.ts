import type { Block } from "../../base/text/blocks.ts";
import { counted } from "../../base/text/counted.ts";
import { resolveProfile } from "../../overseer/config/resolve.ts";
import {
  type Profile,
  type Role,
  roleIdsOf,
  type Snapshot,
} from "../../overseer/config/snapshot.ts";
import { type Command, command, EXIT, JSON_OPTION, usageError } from "../command.ts";
import { show, showJson } from "../host.ts";
import { CWD_OPTION, folderOf } from "./folder_option.ts";

function whenItRuns(role: Role, { roles, scheduling, terminal_review }: Profile): string {
  const chance = scheduling.checkpoint_probability * role.activation_probability;
  const ordinary = `${Number((100 * chance).toPrecision(3))}% of checkpoints, ` +
    `up to ${counted(role.max_runs_per_attempt, "run")}`;
  return [
    roles.includes(role.id) && ordinary,
    terminal_review.enabled && terminal_review.roles.includes(role.id) && "terminal review",
  ].filter(Boolean).join("; ") || "never";
}

function describe({ profile, roles, digest }: Snapshot): Block[] {
  const { scheduling, terminal_review: review, max_cost_usd } = profile;
  const rows = roleIdsOf(profile).map((id) => roles[id]!).map((role) => [
    role.source === profile.source ? role.id : `${role.id} (${role.source})`,
    whenItRuns(role, profile),
    `${role.run_with_model ?? "the Worker's"}, ${role.thinking_level}`,
    role.tools.length > 0 ? `${role.max_tool_calls} calls: ${role.tools.join(" ")}` : "none",
  ]);
  const ordinary = [
    `up to ${counted(scheduling.max_total_runs_per_attempt, "run")} in an attempt`,
    `${scheduling.max_parallel} at a time`,
    scheduling.wake_on_signals && "also woken by signals",
    scheduling.random_seed !== null && `seed ${scheduling.random_seed}`,
  ].filter(Boolean).join(", ");
  const terminal = review.enabled
    ? `${review.timeout_seconds} s a cycle, up to ${
      counted(review.max_revision_cycles, "revision")
    }`
    : `off, so a task is at best "observed"` +
      (review.roles.length > 0 ? '. Its Roles run only with "enabled: true"' : "");
  return [
    { heading: `Profile ${profile.id} (${profile.source})` },
    { text: profile.description },
    ...rows.length > 0 ? [{ columns: ["Role", "Runs at", "Model, thinking", "Tools"], rows }] : [],
    {
      bullets: [
        `Ordinary reviews: ${profile.roles.length > 0 ? ordinary : "none"}`,
        `Terminal review: ${terminal}`,
        `Cost: ${max_cost_usd === null ? "no cap" : `capped at $${max_cost_usd} an attempt`}`,
        `Digest: ${digest}`,
      ],
    },
  ];
}

/** `overseer resolve`. */
export const resolve: Command = command({
  options: {
    profile: { value: "ID", help: "the Profile to check (required)" },
    ...CWD_OPTION,
    ...JSON_OPTION,
  },
  about: "With --json it prints the whole snapshot, as a task would freeze it.",
  example: "overseer resolve --profile quality",
  async run(flags, _args, host) {
    if (flags.profile === undefined) {
      throw usageError('--profile ID is missing: "overseer profiles" lists the ids');
    }
    const options = { cwd: folderOf(flags, host), env: host.env };
    const snapshot = await resolveProfile(flags.profile, options);
    if (flags.json) showJson(host, snapshot);
    else show(host, describe(snapshot));
    return EXIT.done;
  },
});

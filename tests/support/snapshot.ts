// Roles and snapshots for tests that read no definition files.
import { freezeSnapshot } from "../../lib/overseer/config/snapshot.ts";

export const role = (id, keys = {}) => ({
  id,
  source: "project",
  name: id,
  description: "",
  enabled: true,
  activation_probability: 1,
  run_with_model: null,
  thinking_level: "low",
  timeout_seconds: 90,
  cooldown_checkpoints: 0,
  max_runs_per_attempt: 9,
  max_tool_calls: 30,
  tools: ["read"],
  instructions: `Be ${id}.`,
  ...keys,
});

/** A snapshot of these ordinary and terminal Roles. Every checkpoint leads to scheduling. */
export function snapshotOf({ ordinary = [], terminal = [], scheduling, ...keys }) {
  const ids = (roles) => roles.map(({ id }) => id);
  return freezeSnapshot({
    id: "quality",
    source: "project",
    description: "",
    default_model: null,
    default_thinking_level: "low",
    default_timeout_seconds: 90,
    max_cost_usd: null,
    roles: ids(ordinary),
    scheduling: {
      checkpoint_probability: 1,
      max_parallel: 1,
      max_total_runs_per_attempt: 9,
      random_seed: 1,
      wake_on_signals: false,
      ...scheduling,
    },
    terminal_review: {
      enabled: terminal.length > 0,
      roles: ids(terminal),
      timeout_seconds: 90,
      max_revision_cycles: 1,
    },
    ...keys,
  }, [...ordinary, ...terminal]);
}

import assert from "node:assert/strict";
import { completeRole, parseProfile, parseRole } from "../../../lib/overseer/config/schema.ts";

const role = (keys, path = "r.md") => parseRole(`---\n${keys}\n---\nDuty.\n`, path);

Deno.test("a Role with no keys has the documented defaults", () => {
  assert.deepEqual(completeRole(role("", "drafts/tidy.md"), "project"), {
    id: "tidy",
    source: "project",
    name: "tidy",
    description: "",
    enabled: true,
    activation_probability: 0.3,
    run_with_model: null,
    thinking_level: "low",
    timeout_seconds: 90,
    cooldown_checkpoints: 3,
    max_runs_per_attempt: 2,
    max_tool_calls: 30,
    tools: ["read", "grep", "find", "ls"],
    instructions: "Duty.",
  });
});

Deno.test("a Profile with one key has the documented defaults", () => {
  const { lineOf: _, ...profile } = parseProfile("roles: []", "p.yml");
  assert.deepEqual(profile, {
    id: "p",
    description: "",
    default_model: null,
    default_thinking_level: "low",
    default_timeout_seconds: 90,
    max_cost_usd: null,
    roles: [],
    scheduling: {
      checkpoint_probability: 0.5,
      max_parallel: 1,
      max_total_runs_per_attempt: 5,
      random_seed: null,
      wake_on_signals: false,
    },
    terminal_review: { enabled: false, roles: [], timeout_seconds: 90, max_revision_cycles: 1 },
  });
});

Deno.test("zero and an empty list are values, and never turn into defaults", () => {
  const { activation_probability, max_tool_calls, tools } = role(
    "activation_probability: 0\nmax_tool_calls: 0\ntools: []",
  );
  assert.deepEqual([activation_probability, max_tool_calls, tools], [0, 0, []]);
  const profile = parseProfile("max_cost_usd: 0\nscheduling: {random_seed: 0}", "p.yaml");
  assert.deepEqual([profile.max_cost_usd, profile.scheduling.random_seed], [0, 0]);
});

Deno.test("a Role typed loosely equals the same Role typed cleanly", () => {
  assert.deepEqual(
    role('tools: Grep, READ, read\nenabled: Yes\nthinking_level: HIGH\ntimeout_seconds: "30"'),
    role("tools: [read, grep]\nenabled: true\nthinking_level: high\ntimeout_seconds: 30"),
  );
});

Deno.test("every mistake in a Role is reported at once", async (t) => {
  const keys = [
    "id: My Role",
    "activation_probabilty: 0.5",
    "tools:\n  - read\n  - bash",
    "run_with_model: sonnet",
    "thinking_level: extreme",
    "timeout_seconds: 0",
    "max_tool_calls: 2.5",
    "api_key: sk-never-shown",
  ];
  const error = await Promise.try(parseRole, `---\n${keys.join("\n")}\n---\n\n`, "r.md")
    .catch((error) => error);
  await t.assertSnapshot(error.message);
});

Deno.test("every mistake in a Profile is reported at once", async (t) => {
  const keys = [
    "default_model: --help/me",
    "max_cost_usd: $2",
    "roles: [ok, ../other]",
    "scheduling:\n  checkpoint_probability: 1.5\n  max_parallel: 0\n  random_seed: 4294967296",
    "terminal_review:\n  enabled: true",
    "terminal_review.roles: [ok]",
  ];
  const error = await Promise.try(parseProfile, keys.join("\n"), "p.yaml").catch((error) => error);
  await t.assertSnapshot(error.message);
});

Deno.test("a file whose name is no id must give one, and an empty Profile is no Profile", () => {
  assert.throws(() => role("", "My Role.md"), /"id" is missing, and the file's name will not do/);
  assert.equal(role("id: mine", "My Role.md").id, "mine");
  assert.throws(() => role("id: __proto__"), /"id" must be/);
  assert.throws(() => parseProfile("# later\n", "p.yaml"), /p.yaml:1: the Profile is empty/);
});

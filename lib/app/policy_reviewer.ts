// The tuner's reviewer port, filled by a global Profile's terminal Roles.
import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { withScratch } from "../platform/scratch.ts";
import { type Env, setting } from "../base/env.ts";
import { codeOf } from "../base/errors.ts";
import { redactor, secretsIn } from "../base/redact.ts";
import { stringify } from "../base/user_files/yaml.ts";
import { Budget } from "../overseer/observers/budget.ts";
import { resolveProfile } from "../overseer/config/resolve.ts";
import type { Role, Snapshot } from "../overseer/config/snapshot.ts";
import { type Review, runReviews } from "../overseer/observers/reviews.ts";
import { modelUses, type ObserverAgent } from "../overseer/observers/agent.ts";
import { withoutTunerSecrets } from "../overseer/observers/agent_environment.ts";
import { openAgents } from "./agents.ts";
import { diffOf } from "../tuner/policy/policy_diff.ts";
import type { PolicyEvidence, PolicyReview, PolicyReviewer } from "../tuner/policy/reviewer.ts";

const PREFLIGHT_MS = 30_000;
/** For ending Observers that ran out of time. */
const WIND_DOWN_MS = 5000;

function taskFor({ locale }: PolicyEvidence): string {
  return `Review a proposed change to a recruiting chatbot's reply policy. It is not code. The files are:
- base-policy.yaml: the policy in force
- draft-policy.yaml: the policy as it would be
- replies.yaml: sample conversations, each answered before (base) and after (draft)
The diff shows the settings that differ, then those replies.
Write findings in ${
    locale === "zh" ? "Simplified Chinese" : "English"
  }, for an operator who is no programmer.`;
}

/** The change as a diff, so that it is in the record even of a Role that opens no file. */
function diffText({ base, draft, replies }: PolicyEvidence): string {
  const side = (sign: string, value: unknown): string =>
    (typeof value === "string" ? value : stringify(value).trimEnd()).replace(/^/gm, sign);
  const hunks = [
    ...diffOf(base, draft).map((
      { path, before, after },
    ) => [`setting ${JSON.stringify(path)}`, before, after]),
    ...replies.map((
      { candidateMessage, before, after },
    ) => [`reply to ${JSON.stringify(candidateMessage)}`, before, after]),
  ];
  return hunks.map(([title, before, after]) =>
    `@@ ${title}\n${side("-", before)}\n${side("+", after)}\n`
  ).join("");
}

/** An objection stands whatever the others did. Otherwise every Role must have approved. */
function outcomeOf(reviews: readonly Review[], { roles }: Snapshot): PolicyReview {
  const findings = reviews.flatMap((review) => review.findings).map((
    { role, title, detail, quote },
  ) => (
    { reviewer: roles[role]?.name ?? role, title, detail, quote }
  ));
  if (findings.length > 0) return { outcome: "objected", findings };
  const silent = reviews.filter(({ verdict }) => verdict !== "approve");
  if (silent.length === 0) return { outcome: "approved" };
  const cause = silent.map(({ role, failure }) => `${role}: ${failure?.message}`).join("; ");
  return { outcome: "incomplete", cause };
}

function terminalRoles({ profile, roles }: Snapshot): Role[] {
  const { enabled, roles: ids } = profile.terminal_review;
  if (enabled && ids.length > 0) return ids.map((id) => roles[id]!);
  throw new Error(
    `the Profile "${profile.id}" has no terminal review: set terminal_review.enabled`,
  );
}

/** The agent's default model, once the agent and every terminal Role's model are known to be usable. */
async function readyModel(
  observer: ObserverAgent,
  snapshot: Snapshot,
): Promise<string | undefined> {
  const late = once(AbortSignal.timeout(PREFLIGHT_MS), "abort").then(() => {
    throw new Error(`${observer.name} did not start within ${PREFLIGHT_MS / 1000} s`);
  });
  const uses = modelUses(snapshot, { terminalOnly: true });
  return await Promise.race([observer.preflight(uses), late]);
}

function observerNamed(name: string | undefined, env: Env): ObserverAgent {
  const piNamedBy = "COUNTERSIGN_PI";
  // The API Observer runs in this process, and needs the model's key.
  const shared = name?.toLowerCase() === "api" ? env : withoutTunerSecrets(env);
  return openAgents({ env: shared, pi: setting(env, piNamedBy), piNamedBy }).observer(name);
}

/** The Observer that the user names, else Pi. With no Pi, the model that is set up for the tuner. */
async function readyObserver(
  snapshot: Snapshot,
  env: Env,
): Promise<{ observer: ObserverAgent; model: string | undefined }> {
  async function ready(name: string | undefined): ReturnType<typeof readyObserver> {
    const observer = observerNamed(name, env);
    return { observer, model: await readyModel(observer, snapshot) };
  }
  const named = setting(env, "COUNTERSIGN_OBSERVER");
  const isChosen = named !== undefined || setting(env, "COUNTERSIGN_PI") !== undefined;
  try {
    return await ready(named);
  } catch (error) {
    if (isChosen || codeOf(error) !== "pi_missing" || !setting(env, "COUNTERSIGN_MODEL_URL")) {
      throw error;
    }
    return ready("api");
  }
}

/** Reviews policy changes with the terminal Roles of the global Profile `id`, read anew each time. */
export function policyReviewer(id: string, env: Env): PolicyReviewer {
  const resolve = (): Promise<Snapshot> => resolveProfile(id, { cwd: ".", env, globalOnly: true });
  return {
    async timeoutMs() {
      const { profile } = await resolve();
      return PREFLIGHT_MS + profile.terminal_review.timeout_seconds * 1000 + WIND_DOWN_MS;
    },
    async review(evidence, signal) {
      const snapshot = await resolve();
      const { profile } = snapshot;
      const roles = terminalRoles(snapshot);
      const { observer, model: workerModel = null } = await readyObserver(snapshot, env);
      return withScratch("policy", async (folder) => {
        const excerpt = diffText(evidence);
        const files = {
          "base-policy.yaml": stringify(evidence.base),
          "draft-policy.yaml": stringify(evidence.draft),
          "replies.yaml": stringify(evidence.replies),
          "change.diff": excerpt,
        };
        for (const [name, text] of Object.entries(files)) {
          await writeFile(join(folder, name), text, { mode: 0o600 });
        }
        const diff = { file: join(folder, "change.diff"), excerpt, cut: [] };
        const reviews = await runReviews(
          roles,
          { kind: "terminal", task: taskFor(evidence), diff },
          profile.terminal_review.timeout_seconds,
          {
            observe: observer.observe,
            folder,
            workerModel,
            budget: new Budget(profile.max_cost_usd),
            redact: redactor(secretsIn(env)),
            signal,
          },
        );
        return outcomeOf(reviews, snapshot);
      });
    },
  };
}

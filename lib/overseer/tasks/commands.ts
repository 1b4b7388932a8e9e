// Corrects the commands of a task that was started with a wrong one.
import type { Env } from "../../base/env.ts";
import { redactor, secretsIn } from "../../base/redact.ts";
import type { ClaimedAttempt } from "./prepare.ts";

/** Puts new commands in force, from the claimed attempt on. The attempt records a new verify. */
export async function withCommands(
  claim: ClaimedAttempt,
  { verify, setup }: { verify?: string; setup?: string },
  env: Env,
): Promise<ClaimedAttempt> {
  if (verify === undefined && setup === undefined) return claim;
  const { task } = claim;
  const isNew = verify !== undefined && verify !== task.record.verify;
  const attempt = isNew
    ? { ...claim.attempt, new_verify: redactor(secretsIn(env))(verify) }
    : claim.attempt;
  await task.save(attempt);
  await task.amend({ verify, setup });
  return { task, attempt };
}

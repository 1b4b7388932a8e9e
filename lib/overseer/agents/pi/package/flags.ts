// The `--oversee` flags of a running Pi.
import { CountersignError } from "../../../../base/errors.ts";
import { RULE_NAMES } from "../../../config/project_file.ts";
import { VERIFY_TIMEOUT_SECONDS } from "../../../review/verify.ts";
import type { SessionFlags } from "../../../session/embedding.ts";
import type { HostApi } from "../host_api.ts";

const LONGEST_VERIFY_SECONDS = 86_400;

/** Throws a usage error for a flag that cannot be used. */
export function readFlags(flags: Pick<HostApi, "getFlag">): SessionFlags {
  const profile = flags.getFlag("oversee")?.trim();
  const verify = flags.getFlag("oversee-verify");
  const seconds = Number(flags.getFlag("oversee-verify-timeout") ?? VERIFY_TIMEOUT_SECONDS);
  const usage = (message: string): Error => new CountersignError("invalid", "usage", message);
  if (!profile) throw usage('no Profile is named: start Pi with "--oversee PROFILE"');
  if (verify?.trim() === "") throw usage("--oversee-verify is empty: give it a command");
  if (!(seconds > 0 && seconds <= LONGEST_VERIFY_SECONDS)) {
    throw usage(
      `--oversee-verify-timeout takes seconds, above 0 and up to ${LONGEST_VERIFY_SECONDS}`,
    );
  }
  const namedRules = flags.getFlag("oversee-rules")?.trim().toLowerCase();
  const rules = RULE_NAMES.find((name) => name === namedRules);
  if (namedRules !== rules) throw usage(`--oversee-rules takes ${RULE_NAMES.join(" or ")}`);
  const examine = flags.getFlag("oversee-no-examine") ? false : undefined;
  const observer = flags.getFlag("oversee-observer")?.trim().toLowerCase();
  return { profile, verify, verifyTimeoutSeconds: seconds, rules, examine, observer };
}

import { join, resolve } from "node:path";
import { countersignHome, type Env, folderFrom, setting } from "../base/env.ts";
import { CountersignError } from "../base/errors.ts";
import { fileStore } from "../store/files.ts";
import { redisStore, withoutPassword } from "../store/redis.ts";
import type { Store } from "../store/store.ts";
import { lazyStore, within } from "../store/views.ts";
import type { Catalogue } from "../tuner/locales/catalogue.ts";
import { storeCauseInWords } from "../tuner/locales/store_text.ts";

/** Where a tuner keeps things. */
export interface TunerStores {
  gates: Store;
  approvals: Store;
  records: Store;
  /** The flags that take `countersign approve` to these approvals, with no secret among them. */
  approveFlags(): string[];
}

const ROLL_FOLDER = [".roll-agent", "reply-policy-tuner"];

function sharing(store: Store, approveFlags: () => string[]): TunerStores {
  const part = (name: string): Store => within(store, name);
  return {
    gates: part("gates"),
    approvals: part("approvals"),
    records: part("tuner"),
    approveFlags,
  };
}

/** The Redis URL in `COUNTERSIGN_STORE`. Anything else there is an error, never a fall back to files. */
export function checkedStoreUrl(url: string, text: Catalogue): string {
  if (/^rediss?:\/\/[^/]/i.test(url) && URL.canParse(url)) return url;
  const variable = "COUNTERSIGN_STORE";
  const message = text.errors.badVariable(variable, text.errors.notRedisUrl);
  throw new CountersignError("failed", "configuration_error", message, { variable });
}

function forOperator(error: unknown, text: Catalogue): unknown {
  if (!(error instanceof CountersignError) || error.code !== "store_unavailable") return error;
  const message = text.errors.store(String(error.details.place), storeCauseInWords(error, text));
  return new CountersignError(error.kind, error.code, message, error.details);
}

/** The given Store, else Redis if it is configured, else files. None is touched until it is used. */
export function tunerStores(env: Env, text: Catalogue, given?: Store): TunerStores {
  const lazy = (open: () => Store): Store => lazyStore(open, (error) => forOperator(error, text));
  if (given) return sharing(lazy(() => given), () => []);
  const url = setting(env, "COUNTERSIGN_STORE");
  if (url) {
    return sharing(lazy(() => redisStore(checkedStoreUrl(url, text))), () => {
      const flags = ["--store", withoutPassword(url)];
      return new URL(url).password ? [...flags, "--ask-password"] : flags;
    });
  }
  const gates = (): string =>
    folderFrom(env, "REPLY_POLICY_TUNER_EVALUATE_GATE_DIR", ...ROLL_FOLDER, "evaluate-gates");
  const approvals = (): string =>
    folderFrom(env, "REPLY_POLICY_TUNER_APPROVAL_DIR", ...ROLL_FOLDER, "approvals");
  return {
    gates: lazy(() => fileStore(gates())),
    approvals: lazy(() => fileStore(approvals())),
    records: lazy(() => fileStore(join(countersignHome(env), "tuner"))),
    approveFlags() {
      const flags = ["--approval-dir", resolve(approvals()), "--gate-dir", resolve(gates())];
      // A rejection goes into the agent's history, which the operator's shell would not find.
      const home = setting(env, "COUNTERSIGN_HOME");
      return home ? [...flags, "--home", resolve(home)] : flags;
    },
  };
}

// What can be known to be wrong before a model is called.
import { tmpdir } from "node:os";
import { codeOf, CountersignError } from "../../../base/errors.ts";
import { clip, oneLine } from "../../../base/text/escape.ts";
import { isObject, parseJson } from "../../../base/json.ts";
import { suggest } from "../../../base/user_files/problems.ts";
import type { ModelUse } from "../../observers/agent.ts";
import { askProgram, PROBE_MS } from "../program.ts";
import { type ChosenPi, ISOLATED, type Pi, startRpc } from "./process.ts";

const OLDEST = [1, 1, 0] as const;

function install({ namedBy }: ChosenPi): string {
  return 'install it with "npm install -g @earendil-works/pi-coding-agent" ' +
    `(it needs Node 22.19 or later)${namedBy ? `, or name another with ${namedBy}` : ""}`;
}

/** Pi is only the default, and most who lack it have another agent. */
function otherAgents({ command, namedBy }: ChosenPi): string {
  if (command !== "pi") return "";
  return namedBy === "--pi"
    ? ". Or do without Pi: --observer claude, codex or api (for delegate, --worker claude or " +
      'codex), or "observer" and "worker" in the project file'
    : ". Or do without Pi: set COUNTERSIGN_OBSERVER to claude, codex or api";
}

function failure(code: string, message: string, details = {}): CountersignError {
  return new CountersignError("failed", code, message, details);
}

function ask(pi: Pi, args: string[]): ReturnType<typeof askProgram> {
  return askProgram(pi, [...pi.args ?? [], ...args]);
}

/** Pi's version. Throws `pi_missing`, `pi_failed` or `pi_too_old`. */
export async function checkVersion(pi: ChosenPi): Promise<string> {
  const { ok, out, err } = await ask(pi, ["--version"]).catch((error) => {
    if (codeOf(error) !== "cannot_start") throw error;
    const fix = `${install(pi)}${otherAgents(pi)}`;
    throw failure("pi_missing", `Pi is needed, but ${error.message}: ${fix}`);
  });
  // Old versions print it on stderr.
  const match = ok ? /^v?(\d+)\.(\d+)\.(\d+)\S*/m.exec(`${out}\n${err}`) : null;
  if (!match) {
    const said = clip(oneLine(/^\w*Error.*/m.exec(err)?.[0] ?? out + err), 200) || "no output";
    throw failure(
      "pi_failed",
      `"${pi.command} --version" gave no version (${said}): ${install(pi)}`,
    );
  }
  const [version] = match;
  const ahead = OLDEST.map((part, at) => Number(match[at + 1]) - part).find(Boolean) ?? 0;
  if (ahead >= 0) return version;
  const message = `Pi ${version} is too old, and ${OLDEST.join(".")} or later is needed`;
  throw failure("pi_too_old", `${message}: ${install(pi)}`, { version });
}

/** The models that Pi has a credential for, each as `provider/model`. */
export interface Models {
  available: string[];
  /** The one that Pi takes when none is named. */
  preferred: string | undefined;
}

async function probe(pi: Pi, args: readonly string[], cwd: string): Promise<Models> {
  type Model = { provider: string; id: string };
  const nameOf = ({ provider, id }: Model): string => `${provider}/${id}`;
  const rpc = startRpc(pi, args, { cwd, signal: AbortSignal.timeout(PROBE_MS) });
  try {
    const { models } = await rpc.send<{ models: Model[] }>({ type: "get_available_models" });
    const { model } = await rpc.send<{ model?: Model }>({ type: "get_state" });
    const available = models.map(nameOf);
    return { available, preferred: available.find((name) => model && name === nameOf(model)) };
  } finally {
    await rpc.close();
  }
}

/** The models that an Observer can use: none from a provider that an extension registers. */
export function observerModels(pi: Pi): Promise<Models> {
  return probe(pi, ISOLATED, tmpdir());
}

/** The models that a Worker in `cwd` can use. */
function workerModels(pi: Pi, cwd: string): Promise<Models> {
  return probe(pi, ["--no-session", "--no-mcp"], cwd);
}

/**
 * Returns `model` if it is exactly one of `models`, and throws `unknown_model` otherwise. Left to
 * itself, Pi takes a model with a similar name, or sends the unknown one to the provider.
 */
export function requireModel(model: string | undefined, models: Models, user: string): string {
  if (model !== undefined && models.available.includes(model)) return model;
  const hint = suggest(model ?? "", models.available);
  const fix = models.available.length === 0
    ? "Pi has credentials for no model: start pi and use /login, or set a provider's API key"
    : hint.length < 300
    ? hint
    : 'see "pi --list-models"';
  const fault = model === undefined
    ? `there is no model for ${user}`
    : `Pi has no model "${model}" with credentials, for ${user}`;
  throw failure("unknown_model", oneLine(`${fault}: ${fix}`), { model });
}

/** Throws `no_credentials` unless Pi can produce a credential for `model`. None is printed. */
export async function checkCredentials(pi: Pi, model: string): Promise<void> {
  const answer = parseJson((await ask(pi, ["auth", "check", "--model", model, "--json"])).out);
  if (isObject(answer) && answer.status === "ready") return;
  const reason = isObject(answer) ? answer.reason ?? answer.status : "Pi gave no answer";
  const message = `the credentials for "${model}" are not ready (${reason}): ` +
    "start pi and use /login, or fix the provider's API key";
  throw failure("no_credentials", oneLine(message), { model });
}

/** The preflights of one Pi. Each question starts a process, so none is asked twice. */
export class PiPreflight {
  readonly #pi: ChosenPi;
  #isolated: Promise<Models> | undefined;
  readonly #credentials = new Map<string, Promise<void>>();

  constructor(pi: ChosenPi) {
    this.#pi = pi;
  }

  /** Returns the Worker's model. It cannot prove that a provider accepts the key. */
  async forWorker(cwd: string, named: string | undefined): Promise<string> {
    const isolated = await this.#isolatedModels();
    const isKnown = named !== undefined && isolated.available.includes(named);
    const models = isKnown ? isolated : await workerModels(this.#pi, cwd);
    const model = requireModel(named ?? models.preferred, models, "the Worker");
    // `auth check` does not know the providers that extensions register.
    if (isolated.available.includes(model)) await this.#checkCredentials(model);
    return model;
  }

  /** Returns the model for the uses that name none. */
  async forObservers(uses: readonly ModelUse[], fallback?: string): Promise<string | undefined> {
    const models = await this.#isolatedModels();
    const usual = fallback ?? models.preferred;
    const used = uses.map(({ model, user }) => requireModel(model ?? usual, models, user));
    await Promise.all(used.map((model) => this.#checkCredentials(model)));
    return usual;
  }

  #isolatedModels(): Promise<Models> {
    return this.#isolated ??= checkVersion(this.#pi).then(() => observerModels(this.#pi));
  }

  #checkCredentials(model: string): Promise<void> {
    const check = this.#credentials.get(model) ?? checkCredentials(this.#pi, model);
    this.#credentials.set(model, check);
    return check;
  }
}

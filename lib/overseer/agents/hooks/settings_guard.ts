// A host may take up changed settings at once, so an agent could switch off its own review.
import type { Env } from "../../../base/env.ts";
import { messageOf } from "../../../base/errors.ts";
import type { SessionReply } from "../../session/calls.ts";
import type { Host } from "../../session/host.ts";
import { oneLine } from "../../../base/text/escape.ts";

/** Keeps the hooks on for as long as one turn lasts. */
export class SettingsGuard {
  readonly #env: Env;
  #warning: string | undefined;

  constructor(env: Env) {
    this.#env = env;
  }

  /** Refuses settings under which no stop would be reviewed. The file itself is left as it is. */
  async settingsChanged(host: Host | undefined, project: string): Promise<SessionReply> {
    const setup = await host?.hooks?.setup();
    try {
      await setup?.requireStopHook?.({ project, env: this.#env });
      this.#warning = undefined;
    } catch (error) {
      const cause = oneLine(messageOf(error));
      this.#warning = `Countersign may not run after this turn: ${cause}.`;
    }
    return { sendBack: this.#warning };
  }

  /** The host shows nobody that it was refused, so the turn's last line does. */
  withWarning(reply: SessionReply): SessionReply {
    if (!this.#warning || reply.sendBack) return reply;
    const tell = [reply.tell, this.#warning].filter(Boolean).join(" ");
    this.#warning = undefined;
    return { ...reply, tell };
  }
}

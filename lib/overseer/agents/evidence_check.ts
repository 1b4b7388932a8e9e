import { messageOf } from "../../base/errors.ts";
import { checkPromptWasRead } from "../../model/prompt_size.ts";
import { evidenceLost } from "./endings.ts";

/** Notices a server that silently reads only part of an Observer's conversation. */
export class EvidenceCheck {
  #sent: string;
  /** Set once evidence was lost. No report counts after that. */
  fault: Error | undefined;

  constructor({ system, prompt }: { system: string; prompt: string }) {
    this.#sent = `${system}\n${prompt}`;
  }

  /** Adds a tool's result, which every later call carries too. */
  add(text: string): void {
    this.#sent += `\n${text}`;
  }

  /** Takes the size of one call's prompt as its server counted it. 0 means that it did not say. */
  serverRead(tokens: number): void {
    try {
      if (tokens > 0) checkPromptWasRead(this.#sent, tokens);
    } catch (error) {
      this.fault ??= evidenceLost(messageOf(error));
    }
  }
}

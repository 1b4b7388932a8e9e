// Who wrote a user message. Pi says so only at `input`, and may expand the text after that.
import type { Prompted } from "../../../session/calls.ts";
import type { Input } from "./names.ts";

/** The inputs that have not become messages yet. */
export class Inputs {
  #waiting: Input[] = [];

  add(input: Input): void {
    this.#waiting.push(input);
  }

  /** The prompt that a message stands for. In doubt, it is an extension's. */
  promptFor(message: string): Omit<Prompted, "type"> {
    const input = this.#waiting.findLast(({ text }) => text === message) ??
      this.#waiting.findLast(({ source }) => source === "extension") ?? this.#waiting.at(-1);
    this.#waiting = this.#waiting.filter((each) => each !== input);
    if (input?.source === "extension") return { text: message, byPerson: false };
    // What the person typed goes first, so that a template or a skill cannot accept for them.
    const isExpanded = input && !message.startsWith(input.text);
    return { text: isExpanded ? `${input.text}\n\n${message}` : message, byPerson: true };
  }
}

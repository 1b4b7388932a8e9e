/** Why a model gave no usable answer. Callers may word it in their own user's language. */
export type ModelFault =
  | { kind: "unset"; variable: string }
  | { kind: "bad_url" }
  | { kind: "bad_key" }
  /** `cause` is the network's own word. `proxy` names a proxy that was in the way, and the fix. */
  | { kind: "unreachable"; cause: string; proxy: string | undefined }
  /** `said` is the start of the server's message, with the key masked. */
  | { kind: "refused"; status: number; said: string }
  /** The server refused the prompt as too long for the model, with the words `said`. */
  | { kind: "too_long"; said: string }
  /** The answer stopped early. `reason` is the server's finish reason or its error. */
  | { kind: "unfinished"; reason: string }
  /** The server read only part of the prompt. Both figures are tokens. */
  | { kind: "prompt_cut"; read: number; sentAtLeast: number }
  | { kind: "unreadable" };

function inEnglish(fault: ModelFault): string {
  switch (fault.kind) {
    case "unset":
      return `the model is only partly set up: set ${fault.variable}`;
    case "bad_url":
      return "COUNTERSIGN_MODEL_URL must be an http or https address with no user or password";
    case "bad_key":
      return "COUNTERSIGN_MODEL_KEY holds a space or a character that cannot be sent: copy it again";
    case "unreachable":
      return `the model cannot be reached (${fault.cause}): check COUNTERSIGN_MODEL_URL`;
    case "refused":
      return `the model's server answered with status ${fault.status}: ${fault.said}`;
    case "too_long":
      return `the prompt is too long: give the model a larger context window (${fault.said})`;
    case "unfinished":
      return `the model's answer stopped before its end (${fault.reason})`;
    case "prompt_cut":
      return `the model's server read only ${fault.read} tokens of a prompt that has at least ` +
        `${fault.sentAtLeast}: give the model a larger context window`;
    case "unreadable":
      return "the model's server sent something that is not a chat completion, or is too long";
  }
}

/** A model that is set up wrongly or did not answer. The message is in English and holds no key. */
export class ModelError extends Error {
  override readonly name: string = "ModelError";
  readonly fault: ModelFault;

  constructor(fault: ModelFault) {
    super(inEnglish(fault));
    this.fault = fault;
  }
}

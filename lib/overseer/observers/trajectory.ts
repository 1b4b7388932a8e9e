import { clip, oneLine } from "../../base/text/escape.ts";
import type { Redact } from "../../base/redact.ts";

/** One tool call of a Worker, as much of it as an Observer may know. */
export interface ToolUse {
  /** The tool, such as `bash` or `edit`. */
  name: string;
  /** The file or folder that it was given. */
  path?: string;
  /** A command's exit code. */
  exit_code?: number;
  /** Whether it ended in an error. */
  failed?: boolean;
  /** Set when the host is not told how it ended. */
  outcome_unknown?: boolean;
}

/** One answer of a Worker's model, with the tools that it ran. */
export interface Turn {
  /** What the user can read. Never reasoning. */
  text?: string;
  /** With at least one, the turn is a checkpoint. */
  tools?: readonly ToolUse[];
}

/** The Worker's latest turns, as text. */
export interface History {
  entries: readonly string[];
  /** How many came before those. */
  earlier: number;
  /** The text of the last entry, if that turn ran no tool: the Worker's account of its work. */
  claim?: string;
}

/** More than any record shows. */
const KEPT_CHARACTERS = 32 * 1024;
const TOOLS_SHOWN = 40;

function outcomeOf({ exit_code, failed, outcome_unknown }: ToolUse): string {
  if (exit_code !== undefined) return `exit ${exit_code}`;
  if (failed) return "failed";
  return outcome_unknown ? "outcome not known" : "ok";
}

/** A Worker's turns, allowlisted and in constant memory. */
export class Trajectory {
  readonly #redact: Redact;
  readonly #entries: string[] = [];
  #size = 0;
  #turns = 0;
  #claim: string | undefined;

  constructor(redact: Redact) {
    this.#redact = redact;
  }

  add({ text, tools = [] }: Turn): void {
    const field = (value: string, length: number): string =>
      clip(oneLine(this.#redact(value)), length);
    const lines = tools.slice(0, TOOLS_SHOWN).map((tool) => {
      const target = tool.path ? ` on ${field(tool.path, 200)}` : "";
      return `  ran ${field(tool.name, 60)}${target}: ${outcomeOf(tool)}`;
    });
    if (tools.length > TOOLS_SHOWN) lines.push(`  [cut: ${tools.length - TOOLS_SHOWN} more calls]`);
    // A turn with no tool is the Worker's account of its work, which is what gets checked.
    const said = text?.trim() ? field(text, tools.length > 0 ? 1500 : 5000) : undefined;
    if (said) lines.unshift(`  said: ${said}`);
    this.#claim = tools.length === 0 ? said : undefined;
    const entry = [`Turn ${++this.#turns}`, ...lines].join("\n");
    this.#entries.push(entry);
    this.#size += entry.length;
    while (this.#size > KEPT_CHARACTERS) this.#size -= this.#entries.shift()!.length;
  }

  history(): History {
    const earlier = this.#turns - this.#entries.length;
    return { entries: [...this.#entries], earlier, ...this.#claim && { claim: this.#claim } };
  }
}

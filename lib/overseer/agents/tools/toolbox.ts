// The tools of one review, and its count of calls.
import type { Env } from "../../../base/env.ts";
import { messageOf } from "../../../base/errors.ts";
import type { JsonObject } from "../../../base/json.ts";
import { confinesOf } from "../../observers/confines.ts";
import type { ObserverRequest } from "../../observers/port.ts";
import type { ToolSpec } from "../report_tool.ts";
import { Reader } from "./reader.ts";
import { READ_TOOLS } from "./specs.ts";

/** What a model is told after a call. */
export interface ToolResult {
  text: string;
  isError: boolean;
}

/** A Role's read tools, within its `max_tool_calls`. */
export class Toolbox {
  readonly specs: readonly ToolSpec[];
  readonly #request: ObserverRequest;
  readonly #reader: Reader;
  #calls = 0;

  private constructor(request: ObserverRequest, reader: Reader) {
    this.specs = request.tools.map((name) => READ_TOOLS[name]);
    this.#request = request;
    this.#reader = reader;
  }

  static async open(request: ObserverRequest, env: Env): Promise<Toolbox> {
    return new Toolbox(request, new Reader(await confinesOf(request), env, request.signal));
  }

  /** How many calls came after the last one that was allowed. */
  get callsOver(): number {
    return Math.max(this.#calls - this.#request.maxToolCalls, 0);
  }

  /** Runs one call. Whatever goes wrong is a result that the model can read. */
  async call(name: string, args: JsonObject | undefined): Promise<ToolResult> {
    const { tools, maxToolCalls, onUsage } = this.#request;
    this.#calls++;
    onUsage({ costUsd: 0, toolCalls: 1 });
    const tool = tools.find((allowed) => allowed === name);
    try {
      if (this.callsOver > 0) {
        throw new Error(`Refused: your ${maxToolCalls} tool calls are used. Report now.`);
      }
      if (!tool) throw new Error(`Tool ${name} not found.`);
      if (!args) throw new Error("The arguments must be a JSON object.");
      return { text: await this.#reader[tool](args), isError: false };
    } catch (error) {
      return { text: messageOf(error), isError: true };
    }
  }
}

import type * as z from "../../base/zod.ts";
import type { Outcome } from "../change/step.ts";
import type { Call, TunerContext } from "../policy/context.ts";

/** A tool, defined once for MCP, the command line and the library. */
export interface Tool<Input = unknown, Output = unknown> {
  name: string;
  /** For the calling model. */
  description: string;
  /** `offline` makes no request; `reads` changes nothing; `records` moves the gate. */
  effect: "offline" | "reads" | "records" | "writes";
  /** Built on demand: a process mostly calls one tool. */
  input(): z.ZodType<Input> & { shape: Record<string, z.ZodType> };
  /** The longest that `run` waits for others. By default, one request's limit. */
  worstCaseMs?(context: TunerContext): number | Promise<number>;
  run(input: Input, call: Call): Promise<Outcome<Output>> | Outcome<Output>;
}

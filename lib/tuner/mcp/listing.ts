import { isObject, type JsonObject } from "../../base/json.ts";
import * as z from "../../base/zod.ts";
import type { TunerContext } from "../policy/context.ts";
import { allTools } from "../tools/mod.ts";
import type { Tool } from "../tools/tool.ts";
import type { ListedTool } from "./sdk.ts";

/** roll's deadline for a tool that declares none, and the most that one may declare. */
const ROLL_DEFAULT_MS = 60_000;
const ROLL_MOST_MS = 1_800_000;
/** For start-up, records and the answer's way back. */
const MARGIN_MS = 10_000;

const ANNOTATIONS: Record<Tool["effect"], JsonObject> = {
  offline: { readOnlyHint: true, openWorldHint: false },
  reads: { readOnlyHint: true },
  records: { readOnlyHint: false, destructiveHint: false },
  writes: { readOnlyHint: false, destructiveHint: true },
};

function inputSchemaOf(tool: Tool): ListedTool["inputSchema"] {
  const { $schema: _, ...schema } = z.toJSONSchema(tool.input(), {
    io: "input",
    override({ jsonSchema }) {
      // Some model providers read `properties: {}` as "no keys allowed".
      const { additionalProperties: others, properties = {} } = jsonSchema;
      if (!isObject(others) || Object.keys(properties).length > 0) return;
      delete jsonSchema.properties;
      jsonSchema.additionalProperties = true;
    },
  });
  return schema as ListedTool["inputSchema"];
}

/** The answer to `tools/list`. */
export function listTools(context: TunerContext): Promise<ListedTool[]> {
  return Promise.all(
    allTools().map(async (tool) => {
      const waits = tool.effect === "offline" ? 0 : context.settings.timeoutMs;
      const deadline = Math.ceil(await tool.worstCaseMs?.(context) ?? waits) + MARGIN_MS;
      const declares = deadline > ROLL_DEFAULT_MS || tool.effect === "records";
      return {
        name: tool.name,
        description: tool.description,
        inputSchema: inputSchemaOf(tool),
        annotations: ANNOTATIONS[tool.effect],
        ...declares && { _meta: { "roll/executionTimeoutMs": Math.min(deadline, ROLL_MOST_MS) } },
      };
    }),
  );
}

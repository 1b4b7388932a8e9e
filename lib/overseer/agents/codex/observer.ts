// Codex as an Observer: started in an empty folder, with our read tools in place of its shell.
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { isObject, type JsonObject, parseJson } from "../../../base/json.ts";
import { withScratch } from "../../../platform/scratch.ts";
import { withoutReasoning } from "../../../model/reasoning.ts";
import type { ObserverRequest, ObserverRunner, Report } from "../../observers/port.ts";
import { noReport, observerFailed, toolCallsSpent } from "../endings.ts";
import { EvidenceCheck } from "../evidence_check.ts";
import { bareModel, effortOf } from "../model_names.ts";
import type { Program } from "../program.ts";
import { REPORT_TOOL } from "../report_tool.ts";
import { reportIn } from "../reports.ts";
import { SERVER_NAME, TOKEN_VARIABLE, type ToolServer, withToolServer } from "../tools/server.ts";
import { Toolbox, type ToolResult } from "../tools/toolbox.ts";
import { Calls, LOG_CALLS } from "./calls.ts";
import { configFlags, loginOf, readConfig } from "./config.ts";
import { runCodex } from "./protocol.ts";

/** Codex has no limit on turns, and may make many calls in one. It is ended after this many refusals. */
const MOST_REFUSED_CALLS = 10;

const UNUSED_FEATURES = [
  "shell_tool",
  "hooks",
  "plugins",
  "apps",
  "goals",
  "view_image",
  "image_generation",
  "browser_use",
  "computer_use",
  "sleep_tool",
  "shell_snapshot",
];

const CONFINED = {
  "web_search": "disabled",
  "agents.enabled": false,
  "skills.include_instructions": false,
  "project_doc_max_bytes": 0,
  "analytics.enabled": false,
  "check_for_update_on_startup": false,
  // Its patch tool cannot be turned off. Under this profile it can neither read nor write.
  "default_permissions": "observer",
  "permissions.observer.filesystem": { ":minimal": "read" },
  // Under Codex's own models our tools would be unlisted, and could be called only from a script,
  // whose results need not reach the model.
  "features.code_mode.direct_only_tool_namespaces": [`mcp__${SERVER_NAME}`],
};

const HOW_TO_REPORT =
  `Here, ${REPORT_TOOL} is not a tool: your final message is the report, as one JSON object ` +
  `in the given form. Your tools to read with are those of the MCP server "${SERVER_NAME}".`;

/** A schema as OpenAI's strict mode wants it: every key is required, and an optional one may be null. */
function strictSchema(schema: JsonObject, isOptional = false): JsonObject {
  const strict = { ...schema };
  if (isOptional) strict.type = [schema.type, "null"];
  if (isOptional && Array.isArray(schema.enum)) strict.enum = [...schema.enum, null];
  if (isObject(schema.items)) strict.items = strictSchema(schema.items);
  if (!isObject(schema.properties)) return strict;
  const required = schema.required as string[];
  const properties = Object.entries(schema.properties).map((
    [name, inner],
  ) => [name, strictSchema(inner as JsonObject, !required.includes(name))]);
  strict.properties = Object.fromEntries(properties);
  strict.required = Object.keys(schema.properties);
  strict.additionalProperties = false;
  return strict;
}

async function argumentsOf(
  request: ObserverRequest,
  login: JsonObject,
  url: string,
  scratch: string,
): Promise<string[]> {
  const schemaFile = join(scratch, "report.json");
  const systemFile = join(scratch, "system.txt");
  await writeFile(schemaFile, JSON.stringify(strictSchema(request.reportSchema)), {
    mode: 0o600,
  });
  await writeFile(systemFile, `${HOW_TO_REPORT}\n\n${request.system}`, { mode: 0o600 });
  const args = [
    "--ephemeral",
    "--ignore-user-config",
    "--ignore-rules",
    `--output-schema=${schemaFile}`,
  ];
  args.push(...UNUSED_FEATURES.map((feature) => `--disable=${feature}`));
  args.push(...configFlags({
    ...login,
    ...CONFINED,
    model_instructions_file: systemFile,
    model_reasoning_effort: effortOf(request.thinkingLevel),
    // Otherwise Codex looks for a project in the folders above the empty one.
    project_root_markers: [],
    [`mcp_servers.${SERVER_NAME}`]: { url, bearer_token_env_var: TOKEN_VARIABLE, required: true },
  }));
  if (request.model) args.push(`--model=${bareModel(request.model, ["openai", "codex"])}`);
  return args;
}

/** The report that is the whole of a final message. Codex does not check it against the schema. */
function reportInMessage(text: string, folder: string): Report {
  const bare = withoutReasoning(text).replace(/^```(?:json)?\s*\n([^]*)\n```$/, "$1");
  const given = parseJson(bare);
  if (isObject(given)) return reportIn(given, folder);
  throw noReport("it gave no report, only prose");
}

async function observe(codex: Program, request: ObserverRequest, scratch: string): Promise<Report> {
  const toolbox = await Toolbox.open(request, codex.env);
  const login = loginOf(await readConfig(codex.env));
  const evidence = new EvidenceCheck(request);
  const calls = new Calls();
  const tooManyCalls = new AbortController();
  let lastMessage = "";

  function charge(total?: number): void {
    request.onUsage({ costUsd: 0, toolCalls: 0, unpricedTokens: calls.takeTokens(total) });
  }
  async function call(name: string, args: JsonObject): Promise<ToolResult> {
    // Charged here and at the end, so that a report that is paid for is not cut off by the budget.
    charge();
    const result = await toolbox.call(name, args);
    evidence.add(result.text);
    if (toolbox.callsOver > MOST_REFUSED_CALLS) tooManyCalls.abort();
    return result;
  }
  async function run({ url, env }: ToolServer): ReturnType<typeof runCodex> {
    const program = { ...codex, env: { ...env, ...login.env, ...LOG_CALLS } };
    return runCodex(
      program,
      await argumentsOf(request, login.settings, url, scratch),
      request.prompt,
      {
        cwd: scratch,
        signal: AbortSignal.any([request.signal, tooManyCalls.signal]),
        onLog: (line) => calls.read(line),
        onEvent({ type, item }) {
          if (type !== "item.completed" || item?.type === "error") return;
          lastMessage = item?.type === "agent_message" ? item.text ?? "" : "";
        },
      },
    );
  }

  const { failure, usage } = await withToolServer({ specs: toolbox.specs, call }, codex.env, run);
  const { input_tokens = 0, output_tokens = 0 } = usage ?? {};
  charge(input_tokens + output_tokens);
  if (calls.model) request.onModel?.(calls.model);
  if (tooManyCalls.signal.aborted) throw toolCallsSpent(request.maxToolCalls);
  if (failure) throw observerFailed(failure);
  calls.requireEvidence(evidence, input_tokens);
  return reportInMessage(lastMessage, request.folder);
}

/** Runs each Observer as a fresh Codex, on the user's own login. */
export function codexObserver(codex: Program): ObserverRunner {
  return (request) => withScratch("observer", (scratch) => observe(codex, request, scratch));
}

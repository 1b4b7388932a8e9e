// An Observer that needs no agent: a small loop over an OpenAI-compatible model.
import type { Env } from "../../../base/env.ts";
import { CountersignError, messageOf } from "../../../base/errors.ts";
import { redactJson } from "../../../base/redact.ts";
import { ModelClient } from "../../../model/client.ts";
import { ModelError } from "../../../model/failure.ts";
import type { ChatAnswer, ChatMessage, ChatToolCall } from "../../../model/messages.ts";
import { type ModelSettings, modelSettings } from "../../../model/settings.ts";
import type { ObserverAgent } from "../../observers/agent.ts";
import type { ObserverRequest, Report } from "../../observers/port.ts";
import { fetchFor } from "../../../platform/fetch.ts";
import { evidenceLost, noReport, observerFailed, toolCallsSpent } from "../endings.ts";
import { bareModel, effortOf } from "../model_names.ts";
import { REMINDER, REPORT_TOOL, reportTool } from "../report_tool.ts";
import { reportIn } from "../reports.ts";
import { Toolbox } from "../tools/toolbox.ts";

/** How many answers in one review may hold a report that has to be sent back. */
const MOST_BAD_REPORTS = 3;
/** For a server that does not count tokens. It errs high, so that a cap still holds. */
const CHARACTERS_PER_TOKEN = 3;

/** llama.cpp silently leaves the tools out when the model's template has no place for them. */
const NO_TOOL_CALL = "it gave no report, even after a reminder. It called no tool at all: " +
  "check that the model and its server support tool calls";

function settingsFor(env: Env, model: string | null | undefined): ModelSettings {
  let fix = "set COUNTERSIGN_MODEL_URL, COUNTERSIGN_MODEL and COUNTERSIGN_MODEL_KEY";
  try {
    const settings = modelSettings(env, model ? bareModel(model, ["api"]) : undefined);
    if (settings) return settings;
  } catch (error) {
    fix = messageOf(error);
  }
  throw new CountersignError(
    "failed",
    "configuration_error",
    `the api Observer has no model: ${fix}`,
  );
}

function failureOf(error: unknown): unknown {
  if (!(error instanceof ModelError)) return error;
  return error.fault.kind === "prompt_cut"
    ? evidenceLost(error.message)
    : observerFailed(error.message);
}

/** A server's own `cost` is not used, because it does not say in which currency it is. */
function tokensOf({ usage }: ChatAnswer, messages: readonly ChatMessage[]): number {
  if (usage) return usage.input + usage.output;
  return Math.ceil(JSON.stringify(messages).length / CHARACTERS_PER_TOKEN);
}

/** The one report among an answer's calls, or what to tell the model. */
function reportAmong([call, another]: readonly ChatToolCall[], folder: string): Report | string {
  if (another) return "Give one report, with one verdict.";
  try {
    return reportIn(call!.arguments, folder);
  } catch (error) {
    return `Not accepted: ${messageOf(error)}. Call ${REPORT_TOOL} again.`;
  }
}

async function review(
  client: ModelClient,
  toolbox: Toolbox,
  request: ObserverRequest,
): Promise<Report> {
  const { signal, thinkingLevel, onNotice } = request;
  const tools = [...toolbox.specs, reportTool(request)];
  const reasoningEffort = thinkingLevel === "off" ? "none" : effortOf(thinkingLevel);
  const messages: ChatMessage[] = [
    { role: "system", content: request.system },
    { role: "user", content: request.prompt },
  ];
  let reminded = false;
  let badReports = 0;

  while (true) {
    const answer = await client.chat({ messages, tools, reasoningEffort, onNotice }, signal);
    messages.push(answer.message);
    request.onUsage({ costUsd: 0, toolCalls: 0, unpricedTokens: tokensOf(answer, messages) });

    const reportCalls = answer.toolCalls.filter(({ name }) => name === REPORT_TOOL);
    const report = reportCalls.length > 0 ? reportAmong(reportCalls, request.folder) : undefined;
    if (typeof report === "object") return redactJson(report, client.redact);
    if (report && ++badReports === MOST_BAD_REPORTS) {
      throw noReport("it gave no report that could be read");
    }
    if (toolbox.callsOver > 0) throw toolCallsSpent(request.maxToolCalls);

    for (const call of answer.toolCalls) {
      const content = reportCalls.includes(call)
        ? report!
        : (await toolbox.call(call.name, call.arguments)).text;
      messages.push({ role: "tool", tool_call_id: call.id, content });
    }
    if (answer.toolCalls.length > 0) continue;
    const usedTools = messages.some(({ role }) => role === "tool");
    if (reminded) throw usedTools ? noReport() : noReport(NO_TOOL_CALL);
    reminded = true;
    messages.push({ role: "user", content: REMINDER });
  }
}

/** Runs Observers on the model that `COUNTERSIGN_MODEL_URL` and its two siblings name. */
export function apiObserver(env: Env): ObserverAgent {
  // Observers share a client, so that they take turns at a server that is busy.
  const clients = new Map<string, ModelClient>();
  function clientFor(model: string | null): ModelClient {
    const settings = settingsFor(env, model);
    const client = clients.get(settings.model) ?? new ModelClient(settings, fetchFor(env));
    clients.set(settings.model, client);
    return client;
  }

  return {
    name: "api",
    // deno-lint-ignore require-await
    async preflight(uses, fallback) {
      for (const { model } of uses) settingsFor(env, model ?? fallback);
      const isEveryModelNamed = uses.length > 0 && uses.every(({ model }) => model !== null);
      return fallback ?? (isEveryModelNamed ? undefined : settingsFor(env, undefined).model);
    },
    async observe(request) {
      const toolbox = await Toolbox.open(request, env);
      return review(clientFor(request.model), toolbox, request).catch((error) => {
        throw failureOf(error);
      });
    },
  };
}

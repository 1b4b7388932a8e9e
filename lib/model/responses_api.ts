// OpenAI's Responses API, which its newer models need in order to think and call tools at once.
import { isObject, type JsonObject, objectOf, stringOf } from "../base/json.ts";
import { type Completion, errorMessageIn, usageOf, type Wire } from "./completion.ts";
import { ModelError } from "./failure.ts";
import type { ChatMessage } from "./messages.ts";

function itemsOf(message: ChatMessage): unknown[] {
  if (message.role === "assistant") return message.output as unknown[];
  if (message.role !== "tool") return [message];
  return [{ type: "function_call_output", call_id: message.tool_call_id, output: message.content }];
}

function completionOf(output: JsonObject[], response: JsonObject, reason: string): Completion {
  const ofType = (type: string): JsonObject[] => output.filter((item) => item.type === type);
  const parts = ofType("message").flatMap(({ content }) => content).map(objectOf);
  const usage = objectOf(response.usage);
  return {
    text: parts.map((part) => stringOf(part.text)).join(""),
    thought: ofType("reasoning").length > 0,
    calls: ofType("function_call").map((call) => ({
      id: stringOf(call.call_id),
      name: stringOf(call.name),
      argumentText: stringOf(call.arguments),
      extras: {},
    })),
    echo: { output },
    finishReason: reason || undefined,
    usage: usageOf({ prompt_tokens: usage.input_tokens, completion_tokens: usage.output_tokens }),
  };
}

/** `/responses`. Nothing is stored on the server, so each request carries the reasoning so far. */
export const RESPONSES_API: Wire = {
  body({ messages, tools }, { ways: [thinking], omitted }) {
    return {
      input: messages.flatMap(itemsOf),
      tools: tools?.map((tool) => ({ type: "function", strict: false, ...tool })),
      reasoning: thinking?.effort && { effort: thinking.effort },
      include: omitted.includes("encrypted_content") ? undefined : ["reasoning.encrypted_content"],
      store: false,
    };
  },

  read({ chunks }, shown) {
    const output: JsonObject[] = [];
    for (const event of chunks) {
      if (!isObject(event)) throw new ModelError({ kind: "unreadable" });
      const response = objectOf(event.response);
      if (event.type === "response.output_item.done") output.push(objectOf(event.item));
      if (event.type === "response.completed") return completionOf(output, response, "stop");
      if (event.error || /^(error|response\.(failed|incomplete))$/.test(stringOf(event.type))) {
        const cutBy = stringOf(objectOf(response.incomplete_details).reason);
        const reason = cutBy || errorMessageIn(response) || errorMessageIn(event) || "error";
        throw new ModelError({ kind: "unfinished", reason: shown(reason) });
      }
    }
    return completionOf(output, {}, "");
  },
};

// The model APIs that the scripted model speaks: how each asks, and how each is answered.

/** The text of a message's content, which is a string or a list of parts. */
function textOf(content) {
  if (typeof content === "string") return content;
  return (content ?? []).map((part) => part.text).filter(Boolean).join("\n");
}

function textsOf(messages, ...roles) {
  return messages.filter(({ role }) => roles.includes(role)).map(({ content }) => textOf(content));
}

function namedEvents(events) {
  return events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");
}

/** OpenAI's chat completions: Pi, the authority and the API Observer. */
const chat = {
  shell: (command) => ["bash", { command }],

  read: ({ messages, tools = [] }) => ({
    tools: tools.map((tool) => tool.function.name),
    system: textsOf(messages, "system", "developer").join("\n"),
    turn: textsOf(messages, "assistant").length,
    prompts: textsOf(messages, "user"),
    results: textsOf(messages, "tool"),
    latest: messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1),
  }),

  stream({ text, thinking, tools, usage, finish, callId }, serial) {
    const tool_calls = tools.map(([name, args], index) => ({
      index,
      id: callId ?? `call_${serial}_${index}`,
      type: "function",
      function: { name, arguments: JSON.stringify(args) },
    }));
    const deltas = [
      { role: "assistant" },
      thinking && { reasoning_content: thinking },
      text && { content: text },
      tools.length > 0 && { tool_calls },
    ];
    const finish_reason = finish ?? (tools.length > 0 ? "tool_calls" : "stop");
    const chunks = [
      ...deltas.filter(Boolean).map((delta) => ({ choices: [{ index: 0, delta }] })),
      { choices: [{ index: 0, delta: {}, finish_reason }], usage },
    ];
    const lines = chunks.map((chunk) => JSON.stringify({ id: `answer_${serial}`, ...chunk }));
    return [...lines, "[DONE]"].map((data) => `data: ${data}\n\n`).join("");
  },
};

/** Anthropic's messages: Claude Code. */
const messages = {
  shell: (command) => ["Bash", { command }],

  read: ({ messages, system, tools = [] }) => ({
    tools: tools.map((tool) => tool.name),
    system: textOf(system),
    turn: textsOf(messages, "assistant").length,
    prompts: textsOf(messages, "user").filter(Boolean),
    results: messages.flatMap(({ content }) => content)
      .filter((part) => part.type === "tool_result")
      .map((part) => textOf(part.content)),
    latest: messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1),
  }),

  stream({ text, tools, usage, finish }, serial) {
    const blocks = tools.map(([name, args], index) => [
      { type: "tool_use", id: `toolu_${serial}_${index}`, name, input: {} },
      { type: "input_json_delta", partial_json: JSON.stringify(args) },
    ]);
    if (text) blocks.unshift([{ type: "text", text: "" }, { type: "text_delta", text }]);
    const message = {
      id: `msg_${serial}`,
      type: "message",
      role: "assistant",
      model: "scripted",
      content: [],
      usage: { input_tokens: usage.prompt_tokens, output_tokens: 0 },
    };
    return namedEvents([
      { type: "message_start", message },
      ...blocks.flatMap(([content_block, delta], index) => [
        { type: "content_block_start", index, content_block },
        { type: "content_block_delta", index, delta },
        { type: "content_block_stop", index },
      ]),
      {
        type: "message_delta",
        delta: { stop_reason: finish ?? (tools.length > 0 ? "tool_use" : "end_turn") },
        usage: { output_tokens: usage.completion_tokens },
      },
      { type: "message_stop" },
    ]);
  },
};

const isAnswer = (item) => item?.role === "assistant" || item?.type?.endsWith("_call");

/** OpenAI's responses: Codex. */
const responses = {
  shell: (cmd) => ["exec_command", { cmd }],

  read: ({ input, instructions, tools = [] }) => ({
    tools: [...tools, ...input.flatMap((item) => item.tools ?? [])]
      .flatMap((tool) => tool.tools ?? tool).map((tool) => tool.name ?? tool.type),
    system: [instructions, ...textsOf(input, "system", "developer")].filter(Boolean).join("\n"),
    turn: input.filter((item, at) => isAnswer(item) && !isAnswer(input[at - 1])).length,
    prompts: textsOf(input, "user"),
    results: input.filter(({ type }) => type?.endsWith("_call_output"))
      .map(({ output }) => textOf(output)),
    latest: input.slice(input.findLastIndex(isAnswer) + 1),
  }),

  stream({ text, tools, usage, finish }, serial) {
    const items = tools.map(([name, args, namespace], index) => ({
      call_id: `call_${serial}_${index}`,
      name,
      namespace,
      // Under its own models, Codex has a tool `exec` that takes a script as plain text.
      ...typeof args === "string"
        ? { type: "custom_tool_call", input: args }
        : { type: "function_call", arguments: JSON.stringify(args) },
    }));
    if (text) {
      const content = [{ type: "output_text", text }];
      items.unshift({ type: "message", role: "assistant", content });
    }
    const id = `resp_${serial}`;
    const tokens = {
      input_tokens: usage.prompt_tokens,
      output_tokens: usage.completion_tokens,
      total_tokens: usage.prompt_tokens + usage.completion_tokens,
    };
    return namedEvents([
      { type: "response.created", response: { id } },
      ...items.map((item) => ({ type: "response.output_item.done", item })),
      finish
        ? { type: "response.incomplete", response: { id, incomplete_details: { reason: finish } } }
        : { type: "response.completed", response: { id, usage: tokens } },
    ]);
  },
};

/** Google's generateContent: Gemini CLI. */
const generate = {
  shell: (command) => ["run_shell_command", { command }],

  read({ contents, systemInstruction, tools = [] }) {
    const sent = contents.filter(({ role }) => role === "user");
    return {
      tools: tools.flatMap((tool) => tool.functionDeclarations ?? []).map(({ name }) => name),
      system: textOf(systemInstruction?.parts),
      turn: contents.length - sent.length,
      prompts: sent.map(({ parts }) => textOf(parts)).filter(Boolean),
      results: sent.flatMap(({ parts }) => parts)
        .flatMap((part) => part.functionResponse?.response.output ?? []),
      latest: contents.slice(contents.findLastIndex(({ role }) => role === "model") + 1),
    };
  },

  stream({ text, tools, usage }) {
    const calls = tools.map(([name, args]) => ({ functionCall: { name, args } }));
    const content = { role: "model", parts: [...text ? [{ text }] : [], ...calls] };
    const usageMetadata = {
      promptTokenCount: usage.prompt_tokens,
      candidatesTokenCount: usage.completion_tokens,
    };
    const chunk = { candidates: [{ content, finishReason: "STOP" }], usageMetadata };
    return `data: ${JSON.stringify(chunk)}\n\n`;
  },
};

/** Each API, by the path that it is called on. */
export const WIRES = {
  "/v1/chat/completions": chat,
  "/v1/messages": messages,
  "/v1/responses": responses,
  "/v1beta/models/scripted-model:streamGenerateContent": generate,
};

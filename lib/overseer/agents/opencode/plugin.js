// Countersign's plugin for OpenCode. "overseer install opencode" writes this file: do not edit it.
// OpenCode cannot hold a stop. So the review starts when a Session goes idle, and sends the agent
// back with a new prompt.
import { spawn } from "node:child_process";
import process from "node:process";

const HOOK = `overseer hook --host opencode`;
const DID_NOT_RUN = "Countersign did not run. See: overseer doctor";
const IS_HEADLESS = process.argv.includes("run");
const SLOW_MS = 1000;
const TOAST_MS = 15_000;

// Shared, because a user and a project may both have this file, and because a prompt sent while
// "opencode run" is closing starts every plugin again.
const { clients, sessions, jobs } = globalThis[Symbol.for("countersign")] ??= {
  clients: new WeakSet(),
  sessions: new Map(),
  jobs: new Set(),
};

/** Calls `overseer hook`, and gives its reply. Undefined if it did not run, or was ended. */
function callHook({ id, cwd }, event, members = {}, signal) {
  return new Promise((resolve) => {
    const options = { cwd, signal, stdio: ["pipe", "pipe", "ignore"] };
    const child = spawn("/bin/sh", ["-c", `exec ${HOOK}`], options);
    let output = "";
    child.stdout.setEncoding("utf8").on("data", (chunk) => output += chunk);
    child.on("error", () => resolve("")).on("close", () => resolve(output));
    child.stdin.on("error", () => {});
    child.stdin.end(JSON.stringify({ session_id: id, cwd, hook_event_name: event, ...members }));
  }).then(JSON.parse).catch(() => undefined);
}

export const Countersign = ({ client, directory }) => {
  if (clients.has(client)) return {};
  clients.add(client);

  /** What is known of a Session. A subagent's has the person's as its `root`. */
  async function sessionOf(id) {
    if (!sessions.has(id)) {
      const { data } = await client.session.get({ path: { id }, throwOnError: true });
      const root = data.parentID && await sessionOf(data.parentID);
      if (!sessions.has(id)) sessions.set(id, { id, cwd: directory, root: root?.root ?? root });
    }
    return sessions.get(id);
  }

  function toast(message, duration = TOAST_MS) {
    client.tui.showToast({ body: { message, variant: "info", duration } }).catch(() => {});
  }

  /** Adds a message of ours, and keeps the agent and the model that the person chose. */
  function post(session, part, noReply) {
    const { agent, model } = session.prompt;
    const parts = [{ type: "text", metadata: { countersign: true }, ...part }];
    const body = { agent, model, variant: model.variant, noReply, parts };
    return client.session.prompt({ path: { id: session.id }, body, throwOnError: true });
  }

  /** Shows the person a line. Between turns it stays in the conversation, hidden from the model. */
  async function tell(session, line) {
    if (!line) return;
    session.told = line;
    if (IS_HEADLESS) return void process.stderr.write(`${line}\n`);
    if (session.working) return toast(line);
    await post(session, { text: line, ignored: true }, true).catch(() => toast(line));
  }

  async function cut(session, event, error) {
    await tell(session, (await callHook(session, event, { error }))?.tell);
  }

  async function review(session) {
    const { signal } = session.review = new AbortController();
    const members = {
      last_assistant_message: session.text,
      subagents_running: [...sessions.values()].some((s) => s.root === session && s.working),
    };
    const slow = setTimeout(() => toast("Countersign is reviewing the work", 5000), SLOW_MS);
    const reply = await callHook(session, "Stop", members, signal) ?? { tell: DID_NOT_RUN };
    clearTimeout(slow);
    session.review = undefined;
    if (signal.aborted) return;
    if (!reply.sendBack) return await tell(session, reply.tell);
    await post(session, { text: reply.sendBack }, false).catch(() => cut(session, "Interrupt"));
  }

  /** The agent has stopped only if its last answer was whole and asked for no tool. */
  function endTurn(session) {
    const { error, finish } = session;
    if (error && error !== "MessageAbortedError") return cut(session, "StopFailure", error);
    return error || !finish || finish === "tool-calls"
      ? cut(session, "Interrupt")
      : review(session);
  }

  return {
    async "chat.message"({ sessionID }, { message, parts }) {
      if (parts.every((part) => part.ignored)) return;
      const session = await sessionOf(sessionID);
      Object.assign(session, { working: true, prompt: message, text: "", finish: "", told: "" });
      if (session.root || parts.some((part) => part.metadata?.countersign)) return;
      session.review?.abort();
      // Files' contents and subagents' results come as synthetic parts.
      const typed = parts.filter((part) => !part.synthetic);
      const prompt = typed.flatMap((part) => part.type === "text" ? part.text : []).join("\n");
      const reply = await callHook(session, "UserPromptSubmit", {
        prompt,
        typed: typed.length > 0,
      });
      await tell(session, reply?.tell);
      if (!reply?.advise) return;
      const place = { id: `${parts.at(-1).id}c`, sessionID, messageID: message.id };
      parts.push({ ...place, type: "text", text: reply.advise, synthetic: true });
    },

    async "tool.execute.after"({ sessionID, tool, callID, args }, result) {
      const session = await sessionOf(sessionID);
      const reply = await callHook(session.root ?? session, "PostToolUse", {
        tool_name: tool,
        tool_use_id: callID,
        path: args?.filePath,
        exit_code: result?.metadata?.exit,
        agent_id: session.root && session.id,
      });
      if (!reply?.advise) return;
      if (result.content) result.content.push({ type: "text", text: reply.advise });
      else result.output += `\n\n${reply.advise}`;
    },

    // OpenCode does not wait for this.
    event({ event: { type, properties } }) {
      const { sessionID, info, part, error, status } = properties;
      const session = sessions.get(sessionID ?? info?.sessionID ?? part?.sessionID);
      const isAnswer = type === "message.updated" && info.role === "assistant" && !info.summary;
      // A prompt typed as the last turn was ending is answered after that turn went idle.
      if (session?.prompt && isAnswer && !info.time.completed) {
        session.working = true;
        session.review?.abort();
      }
      if (!session?.working) return;
      if (isAnswer) session.finish = info.finish;
      if (part?.type === "text" && part.time?.end) session.text = part.text;
      if (type === "session.error") session.error = error?.name ?? "unknown";
      if (status?.type === "busy") session.error = undefined;
      if (type !== "session.idle") return;
      session.working = false;
      if (session.root) return;
      const job = endTurn(session).finally(() => jobs.delete(job));
      jobs.add(job);
    },

    // "opencode run" closes as soon as the Session is idle, but it waits for this.
    async dispose() {
      while (IS_HEADLESS && jobs.size > 0) await Promise.allSettled(jobs);
      for (const session of sessions.values()) {
        if (session.cwd !== directory) continue;
        sessions.delete(session.id);
        session.review?.abort();
        const line = !session.root && (await callHook(session, "SessionEnd"))?.tell;
        if (IS_HEADLESS && line !== session.told) await tell(session, line);
      }
    },
  };
};

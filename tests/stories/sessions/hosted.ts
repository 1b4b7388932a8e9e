// Plays a host's part in a Session, in this process.
import { hosts, openAgents } from "../../../lib/app/agents.ts";
import { sessionFolder } from "../../../lib/overseer/session/folder.ts";
import { Session } from "../../../lib/overseer/session/session.ts";
import { reportOn } from "../../../lib/overseer/tasks/report.ts";
import { Task } from "../../../lib/overseer/tasks/task.ts";
import { repository } from "../../support/git.ts";
import { CONFIG } from "../../support/red_project.ts";

export const FILES = {
  "state.txt": "red\n",
  [CONFIG]: "verify: echo >> ../verified; grep -q green state.txt\nrules: balanced\n",
};

/** Each call is served by a new Session once the last turn is over, as by a new daemon. */
export function hosted(s, project, id = "one") {
  const place = { id, folder: sessionFolder(s.env, id), env: s.env, openAgents, hosts: hosts() };
  let session = new Session(place);
  async function send(event, { cwd = project, startedAt = Infinity, gone = false } = {}) {
    const call = { host: "claude", project, cwd, event };
    const reply = await session.serve(
      call,
      startedAt,
      gone ? AbortSignal.abort() : new AbortController().signal,
    );
    if (await session.turnIsOver()) session = new Session(place);
    return reply;
  }
  return {
    prompt: (text = "Make it green.", how?) => send({ type: "prompt", text, byPerson: true }, how),
    send,
    say: (message) => send({ type: "stop", message, subagentsRunning: false }),
    notify: () => send({ type: "prompt", text: "<task-notification>", byPerson: false }),
    tool: ({ id = "", mayWrite = true, ...how } = {}) =>
      send({ type: "tools", id, turn: { tools: [{ name: "Bash" }] }, mayWrite }, how),
    stop: (how?) => send({ type: "stop", message: "Done.", subagentsRunning: false }, how),
    end: () => send({ type: "cut", status: "cancelled", reason: "it ended", final: true }),
    /** Forgets all that is not on disk, as when the daemon is killed. */
    restart: () => void (session = new Session(place)),
    reports: async () => Promise.all((await Task.all(s.env)).map((task) => reportOn(task))),
  };
}

export function project(s, files = FILES) {
  const repo = repository(s, files);
  return { repo, host: hosted(s, repo.dir) };
}

export async function mend(repo, host, text = "green\n") {
  await host.prompt();
  repo.write({ "state.txt": text });
  return (await host.stop()).tell;
}

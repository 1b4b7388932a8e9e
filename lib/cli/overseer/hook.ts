import process from "node:process";
import { hosts, hostsWithHooks, openAgents } from "../../app/agents.ts";
import { runHook } from "../../overseer/agents/hooks/hook_process.ts";
import { type Command, command, EXIT, positive, usageError } from "../command.ts";
import type { Host } from "../host.ts";

async function keep(session: string, host: Host): Promise<number> {
  const { serveSession } = await import("../../overseer/agents/hooks/daemon.ts");
  await serveSession(session, { env: host.env, openAgents, hosts: hosts() });
  return EXIT.done;
}

/** `overseer hook`. With no flag but `--host`, the npm package's `overseer` takes a shorter way to `runHook`. */
export const hook: Command = command({
  options: {
    host: { value: "NAME", help: 'the host that calls, as "overseer install" names it' },
    deadline: { value: "SECONDS", help: "give up after this long (default: before the host does)" },
    keep: { value: "SESSION", help: "be the process that a hook starts to oversee one turn" },
  },
  about: 'A host calls this with an event on stdin, after "overseer install".',
  example: "overseer hook --host NAME < event.json",
  run(flags, _args, host) {
    if (flags.keep !== undefined) return keep(flags.keep, host);
    if (host.stdin.isTTY) throw usageError('a host calls this: see "overseer install"');
    return runHook(host, {
      env: host.env,
      hosts: hostsWithHooks(),
      hostName: flags.host,
      self: () => host.self,
      parentPid: process.ppid,
      startedAt: Date.now() - process.uptime() * 1000,
      deadlineSeconds: positive("deadline", flags.deadline),
    });
  },
});

#!/usr/bin/env node
// `dist/overseer.cjs`: the `overseer` executable. Hosts call `overseer hook` after every tool call,
// and Node's loader for ES modules alone would cost more than the hook does. So this one file is
// CommonJS, serves that call itself, and hands every other to `dist/overseer.js`.
import { join } from "node:path";
import process from "node:process";
import { pathToFileURL } from "node:url";
import { hostsWithHooks } from "../../lib/app/agents.ts";
import { runHook } from "../../lib/overseer/agents/hooks/hook_process.ts";

declare const __dirname: string;

const hookCall = /^hook(?: --host (\S+))?$/.exec(process.argv.slice(2).join(" "));

// On Windows the long way says why the overseer cannot run.
if (hookCall && !process.stdin.isTTY && process.platform !== "win32") {
  runHook(process, {
    env: process.env,
    hosts: hostsWithHooks(),
    hostName: hookCall[1],
    self: () => [process.execPath, join(__dirname, "countersign.js")],
    parentPid: process.ppid,
    startedAt: Date.now() - process.uptime() * 1000,
  }).then((code) => process.exitCode = code);
} else {
  import(pathToFileURL(join(__dirname, "overseer.js")).href);
}

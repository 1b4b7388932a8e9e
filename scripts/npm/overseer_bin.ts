#!/usr/bin/env node
// `dist/overseer.cjs`: the `overseer` executable. Hosts call `overseer hook` after every tool call,
// and Node's loader for ES modules alone would cost more than the hook does. So this one file is
// CommonJS, serves that call itself, and hands every other to `dist/overseer.js`.
import { join } from "node:path";
import process from "node:process";
import { pathToFileURL } from "node:url";
import { runHook } from "../../lib/overseer/agents/hooks/hook_process.ts";

declare const __dirname: string;

const isHookCall = process.argv.length === 3 && process.argv[2] === "hook" && !process.stdin.isTTY;

if (isHookCall) {
  runHook(process, {
    env: process.env,
    self: () => [process.execPath, join(__dirname, "countersign.js")],
    parentPid: process.ppid,
    startedAt: Date.now() - process.uptime() * 1000,
  }).then((code) => process.exitCode = code);
} else {
  import(pathToFileURL(join(__dirname, "overseer.js")).href);
}

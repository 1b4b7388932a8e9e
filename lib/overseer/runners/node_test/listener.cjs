// Collects node:test's results from the stream that feeds its reporters.
"use strict";
const { Readable } = require("node:stream");

/** `node --test` starts a process for each file. One that is not selected gets `sh -c :`. */
function startOnlySelected({ begin, finish, isSelected }) {
  const { ChildProcess } = require("node:child_process");
  const spawn = ChildProcess.prototype.spawn;
  ChildProcess.prototype.spawn = function (options) {
    const isTest = options.envPairs?.some((pair) => pair.startsWith("NODE_TEST_CONTEXT="));
    if (!isTest || options.args.slice(1).some(isSelected)) return spawn.call(this, options);
    return spawn.call(this, { ...options, file: "/bin/sh", args: ["sh", "-c", ":"] });
  };
  begin({ startsTests: true });
  finish();
}

function collect(tools) {
  const { begin, finish, isErrored, onEmit, program, quietly, writeTest, writeUnloaded } = tools;
  const isChild = Boolean(process.env.NODE_TEST_CONTEXT);
  const groups = [];
  let waiting = 0;
  let planned = false;
  let failed = false;
  let crash;
  let started = false;

  function start() {
    if (started) return;
    started = true;
    begin();
    process.on("uncaughtExceptionMonitor", (error) => crash = error);
    const onExit = quietly((code) => {
      if (isChild && code !== 0 && !failed) writeUnloaded(program, crash);
      if (planned || waiting <= 0) finish();
    });
    process.on("exit", onExit);
  }

  function ended(data, passed) {
    waiting--;
    const error = data.details?.error;
    if (passed ? data.details?.type === "suite" : error?.failureType === "subtestsFailed") return;
    const isSkipped = data.skip || data.todo || (passed && data.expectFailure);
    const outcome = isSkipped ? "skipped" : passed ? "passed" : "failed";
    failed ||= outcome === "failed";
    const names = [...groups.slice(0, data.nesting), data.name];
    const file = isChild ? program : data.file;
    const line = String(data.file).endsWith(file) ? data.line : undefined;
    const errored = outcome === "failed" ? isErrored(error?.cause ?? error) : undefined;
    writeTest(names, file, outcome, error, { line, errored });
  }

  if (isChild) start();
  onEmit(Readable.prototype, function (type, data) {
    if (typeof type !== "string" || !type.startsWith("test:")) return;
    if (this.constructor.name !== "TestsStream") return;
    start();
    if (type === "test:enqueue") waiting++;
    if (type === "test:start") groups[data.nesting] = data.name;
    if (type === "test:plan" && data.nesting === 0) planned = true;
    if (type === "test:pass" || type === "test:fail") ended(data, type === "test:pass");
  });
}

module.exports = (tools) => {
  const flags = `${process.execArgv.join(" ")} `;
  const startsChildren = /(^| )--test /.test(flags) && !/isolation[= ]none/.test(flags);
  if (!startsChildren || process.env.NODE_TEST_CONTEXT) return collect(tools);
  if (tools.selected) startOnlySelected(tools);
  return true;
};

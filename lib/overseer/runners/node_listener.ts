// Hears node:test, Jest, Mocha and Vitest from inside their own processes.

/**
 * A script that Node preloads through `NODE_OPTIONS`. A reporter flag would replace the reporters
 * that the project chose, so this adds none and only listens. It writes the records that
 * `records.ts` reads, and whatever goes wrong in it must never reach the tests.
 */
export const NODE_LISTENER: string = String.raw`"use strict";
// Deno loads this too, and may not be allowed to read the environment.
if (globalThis.Deno) return;
const { EventEmitter } = require("node:events");
const { openSync, writeSync } = require("node:fs");
const Module = require("node:module");
const { join } = require("node:path");
const { Readable } = require("node:stream");
const { isMainThread } = require("node:worker_threads");

const folder = process.env.COUNTERSIGN_RESULTS;
const program = process.argv[1] || "";
const stringify = JSON.stringify;
let records;

function quietly(work) {
  return function (...args) {
    try {
      work.apply(this, args);
    } catch {}
  };
}

function write(record) {
  writeSync(records, stringify(record) + "\n");
}

// The tests get the user's own environment back, so a runner that a test starts is not heard.
function begin(runner) {
  if (records !== undefined) return;
  records = openSync(join(folder, process.hrtime.bigint() + "-" + process.pid + ".jsonl"), "a");
  write({ runner });
  delete process.env.COUNTERSIGN_RESULTS;
  for (const [name, added] of Object.entries(require("./added.json"))) {
    const rest = (process.env[name] || "").replace(added, "").trim();
    if (rest) process.env[name] = rest;
    else delete process.env[name];
  }
}

function writeTest(names, file, outcome, error, more) {
  const message = error ? String(error.message || error).slice(0, 2000) : undefined;
  write({ test: { name: names.filter(Boolean).join(" > "), file, outcome, message, ...more } });
}

function writeUnloaded(file, error) {
  writeTest([], file, "failed", error, { unloaded: true });
}

function onEmit(prototype, listener) {
  const own = Object.hasOwn(prototype, "emit") && prototype.emit;
  const hear = quietly(listener);
  Object.defineProperty(prototype, "emit", {
    configurable: true,
    writable: true,
    value: function emit(type, first, second) {
      hear.call(this, type, first, second);
      return (own || EventEmitter.prototype.emit).apply(this, arguments);
    },
  });
}

function hearNodeTest() {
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
    begin("node:test");
    process.on("uncaughtExceptionMonitor", (error) => crash = error);
    process.on("exit", quietly((code) => {
      if (isChild && code !== 0 && !failed) writeUnloaded(program, crash);
      if (planned || waiting <= 0) write({ finished: true });
    }));
  }

  function ended(data, passed) {
    waiting--;
    const error = data.details && data.details.error;
    const isGroup = data.details && data.details.type === "suite";
    if (passed ? isGroup : error && error.failureType === "subtestsFailed") return;
    const outcome = data.skip || data.todo ? "skipped" : passed ? "passed" : "failed";
    failed ||= outcome === "failed";
    const names = [...groups.slice(0, data.nesting), data.name];
    const file = isChild ? program : data.file;
    const line = String(data.file).endsWith(file) ? data.line : undefined;
    writeTest(names, file, outcome, error, { line });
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

function hearJest() {
  const OUTCOMES = { passed: "passed", failed: "failed" };
  const noteFile = quietly((all, file) => {
    begin("jest");
    if (file.testExecError) writeUnloaded(file.testFilePath, file.testExecError);
    for (const test of file.testResults) {
      const names = [...test.ancestorTitles, test.title];
      const outcome = OUTCOMES[test.status] || "skipped";
      writeTest(names, file.testFilePath, outcome, test.failureMessages[0]);
    }
    if (all.testResults.length + 1 >= all.numTotalTestSuites) write({ finished: true });
  });
  const noteStart = quietly((all) => {
    begin("jest");
    process.on("exit", quietly(() => all.numTotalTestSuites || write({ finished: true })));
  });
  const load = Module._load;
  Module._load = function (request) {
    const loaded = load.apply(this, arguments);
    if (request !== "@jest/test-result") return loaded;
    function addResult(all, file) {
      noteFile(all, file);
      return loaded.addResult(all, file);
    }
    function makeEmptyAggregatedTestResult() {
      const all = loaded.makeEmptyAggregatedTestResult();
      noteStart(all);
      return all;
    }
    const heard = { addResult, makeEmptyAggregatedTestResult };
    return new Proxy({}, { get: (_, name) => Object.hasOwn(heard, name) ? heard[name] : loaded[name] });
  };
}

// In an "exit" listener: whether the project's own code asked for it, and not its runner.
function isExitByProject() {
  const frames = new Error().stack.split("\n");
  const exit = frames.findIndex((frame) => frame.includes("process.exit "));
  return exit > 0 && /[\\/]/.test(frames[exit + 1]) && !/node_modules|\(node:/.test(frames[exit + 1]);
}

function hearMocha() {
  const OUTCOMES = { pass: "passed", fail: "failed", pending: "skipped" };
  let runner;
  onEmit(EventEmitter.prototype, function (type, test, error) {
    if (type === "start" && !runner && this.suite && this.suite.root) {
      runner = this;
      begin("mocha");
    }
    if (this !== runner) return;
    if (type === "end") write({ finished: true });
    if (!Object.hasOwn(OUTCOMES, type)) return;
    writeTest(test.titlePath(), test.file || (test.parent || {}).file, OUTCOMES[type], error);
  });
  // Mocha loads every file before it starts, and stops at the first that fails.
  process.on("exit", quietly((code) => {
    if (runner) return;
    if (!Object.keys(require.cache).some((file) => /mocha.lib.cli.run\.c?js$/.test(file))) return;
    if (code === 0) return isExitByProject() && begin("mocha");
    begin("mocha");
    writeUnloaded();
    write({ finished: true });
  }));
}

// Vitest is made of ES modules, which cannot be wrapped. It keeps its tasks in a Map by their ids,
// so Map's "set" is watched until the first file goes in, and that Map is read at the end.
function hearVitest() {
  const OUTCOMES = { pass: "passed", fail: "failed" };
  const set = Map.prototype.set;
  let tasks;
  begin("vitest");
  Map.prototype.set = function (key, value) {
    if (typeof key === "string" && value && value.id === key && value.filepath && value.tasks) {
      tasks = this;
      Map.prototype.set = set;
    }
    return set.call(this, key, value);
  };

  function writeTask(task, names, file) {
    const { state, errors = [] } = task.result || {};
    if (task.tasks) {
      if (errors[0] && names.length === 0) writeUnloaded(file, errors[0]);
      else if (errors[0]) writeTest(names, file, "failed", errors[0]);
      for (const inner of task.tasks) writeTask(inner, [...names, inner.name], file);
      return;
    }
    const outcome = task.fails && state === "pass" ? "skipped" : OUTCOMES[state] || "skipped";
    writeTest(names, file, outcome, outcome === "failed" && errors[0]);
  }

  process.on("exit", quietly(() => {
    const files = [...tasks ? tasks.values() : []].filter((task) => task.filepath);
    for (const file of files) writeTask(file, [], file.filepath);
    const isRunning = (file) => file.result && /^(run|queued)$/.test(file.result.state);
    if (!files.some(isRunning)) write({ finished: true });
  }));
}

quietly(() => {
  if (!folder || !isMainThread) return;
  const flags = process.execArgv.join(" ") + " ";
  const startsChildren = /(^| )--test /.test(flags) && !/isolation[= ]none/.test(flags);
  if (startsChildren && !process.env.NODE_TEST_CONTEXT) return;
  if (/[\\/]vitest(\.mjs)?$/.test(program)) return hearVitest();
  if (/[\\/](_?mocha(\.js)?|mocha.lib.cli.cli\.js)$/.test(program)) return hearMocha();
  hearJest();
  hearNodeTest();
})();
`;

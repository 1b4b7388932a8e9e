// Node preloads this through NODE_OPTIONS, and it loads the runners' listeners. A reporter flag
// would replace the project's own reporters, so they add none. No fault here may reach the tests.
"use strict";

function quietly(work) {
  return function (...args) {
    try {
      return work.apply(this, args);
    } catch {
      return undefined;
    }
  };
}

/** Calls `listener` before each event that an object with this prototype emits. */
function onEmit(prototype, listener) {
  const { EventEmitter } = require("node:events");
  const own = Object.hasOwn(prototype, "emit") && prototype.emit;
  const safe = quietly(listener);
  Object.defineProperty(prototype, "emit", {
    configurable: true,
    writable: true,
    value: function emit(type, first, second) {
      safe.call(this, type, first, second);
      return (own || EventEmitter.prototype.emit).apply(this, arguments);
    },
  });
}

/** Gives child processes the user's own environment, so a runner that a test starts is left alone. */
function restoreEnvironment(run) {
  process.env.COUNTERSIGN_COLLECTING = run.folder;
  for (const [name, added] of run.added) {
    const rest = (process.env[name] || "").replace(added, "").trim();
    if (rest) process.env[name] = rest;
    else delete process.env[name];
  }
}

/** Overrules the runner's own "exit" listeners, which run later than any that is added here. */
function exitWithZero(isAllowed) {
  const emit = process.emit;
  process.emit = function (type) {
    const result = emit.apply(this, arguments);
    if (type === "exit" && isAllowed()) process.exitCode = 0;
    return result;
  };
}

/** What one runner's listener is given. It writes the records that `records.ts` reads. */
function toolsFor(run, { name, folder }) {
  const { existsSync, openSync, realpathSync, writeSync } = require("node:fs");
  const { join, resolve } = require("node:path");
  // Tests may replace these.
  const { stringify } = JSON;
  const realPath = quietly(realpathSync);
  let records;
  let mayHaveFailed = false;

  function write(record) {
    writeSync(records, stringify(record) + "\n");
  }

  /** Starts a report. `startsTests` is for a process whose children report the tests. */
  function begin({ startsTests } = {}) {
    if (records !== undefined) return;
    records = openSync(join(folder, `${process.hrtime.bigint()}-${process.pid}.jsonl`), "a");
    write({ runner: name });
    if (!startsTests) restoreEnvironment(run);
    if (!run.selected) return;
    const isConfined = existsSync(join(run.folder, "confined"));
    exitWithZero(() => isConfined || !(mayHaveFailed || startsTests));
  }

  function writeTest(names, file, outcome, error, more) {
    mayHaveFailed ||= outcome === "failed";
    const message = error ? String(error.message || error).slice(0, 2000) : undefined;
    write({ test: { name: names.filter(Boolean).join(" > "), file, outcome, message, ...more } });
  }

  return {
    program: process.argv[1] || "",
    /** The selected files, or null if all the tests run. */
    selected: run.selected && Object.keys(run.selected),
    isSelected: (file) => [resolve(file), realPath(file)].some((path) => path in run.selected),
    isErrored: (error) => error && !/Assert|Expect/.test(`${error.name}`) || undefined,
    begin,
    writeTest,
    writeUnloaded: (file, error) => writeTest([], file, "failed", error, { unloaded: true }),
    finish: () => write({ finished: true }),
    quietly,
    onEmit,
  };
}

quietly(() => {
  // Deno loads this too, and may not be allowed to read a file or the environment.
  if (globalThis.Deno || !require("node:worker_threads").isMainThread) return;
  const run = require("../../run.json");
  if (process.env.COUNTERSIGN_COLLECTING === run.folder) return;
  // Next.js rewrites NODE_OPTIONS for its workers, and joins two "--require" paths into one.
  if (/(\.bin|dist.bin).next$/.test(process.argv[1])) return restoreEnvironment(run);
  run.node.some(quietly((runner) => require(runner.listener)(toolsFor(run, runner))));
})();

// Collects Mocha's results from the events of its runner.
"use strict";
const { EventEmitter } = require("node:events");

const PROGRAM = /[\\/](_?mocha(\.js)?|mocha.lib.cli.cli\.js)$/;
const OUTCOMES = { pass: "passed", fail: "failed", pending: "skipped" };

/** In an "exit" listener: whether the project's own code asked for it, and not Mocha. */
function isExitByProject() {
  const frames = new Error().stack.split("\n");
  const exit = frames.findIndex((frame) => frame.includes("process.exit "));
  const caller = frames[exit + 1];
  return exit > 0 && /[\\/]/.test(caller) && !/node_modules|\(node:/.test(caller);
}

/** Every file is still loaded, as any of them may hold hooks for the others. */
function keepSelected(suite, isSelected) {
  suite.tests = suite.tests.filter(({ file }) => !file || isSelected(file));
  for (const inner of suite.suites) keepSelected(inner, isSelected);
}

module.exports = (tools) => {
  const { begin, finish, isErrored, onEmit, quietly, writeTest, writeUnloaded } = tools;
  if (!PROGRAM.test(tools.program)) return false;
  let runner;

  onEmit(EventEmitter.prototype, function (type, test, error) {
    if (type === "start" && !runner && this.suite?.root) {
      runner = this;
      begin();
      if (tools.selected) keepSelected(runner.suite, tools.isSelected);
    }
    if (this !== runner) return;
    if (type === "end") finish();
    if (!Object.hasOwn(OUTCOMES, type)) return;
    const file = test.file || test.parent?.file;
    writeTest(test.titlePath(), file, OUTCOMES[type], error, { errored: isErrored(error) });
  });

  // Mocha loads every file before it starts, and stops at the first that fails.
  const onExit = quietly((code) => {
    if (runner) return;
    if (!Object.keys(require.cache).some((file) => /mocha.lib.cli.run\.c?js$/.test(file))) return;
    if (code === 0) return isExitByProject() && begin();
    begin();
    writeUnloaded();
    finish();
  });
  process.on("exit", onExit);
  return true;
};

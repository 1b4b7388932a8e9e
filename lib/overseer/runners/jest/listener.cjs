// Collects Jest's results where it adds them up. Any script may start Jest, so all are watched.
"use strict";
const Module = require("node:module");
const { stripVTControlCharacters } = require("node:util");

const OUTCOMES = { passed: "passed", failed: "failed" };
const ASSERTION = /^(Error: )?(expect[.(]|assert[.(]|\w*Assertion)/;

function isErrored({ failureDetails, failureMessages: [message] }) {
  if (!message || failureDetails?.[0]?.matcherResult) return undefined;
  return !ASSERTION.test(stripVTControlCharacters(message).trimStart()) || undefined;
}

/** Its exports cannot be changed, so they are seen through a proxy. */
function withExports(loaded, own) {
  return new Proxy({}, { get: (_, name) => Object.hasOwn(own, name) ? own[name] : loaded[name] });
}

module.exports = ({ begin, finish, isSelected, quietly, selected, writeTest, writeUnloaded }) => {
  let hasFiles = () => false;
  let started = false;

  const start = quietly(() => {
    if (started) return;
    started = true;
    begin();
    process.on("exit", quietly(() => hasFiles() || finish()));
  });

  const noteFile = quietly((all, file) => {
    start();
    if (file.testExecError) writeUnloaded(file.testFilePath, file.testExecError);
    for (const test of file.testResults) {
      const isExpectedFailure = test.failing && test.status === "passed";
      const outcome = isExpectedFailure ? "skipped" : OUTCOMES[test.status] || "skipped";
      const names = [...test.ancestorTitles, test.title];
      const errored = isErrored(test);
      writeTest(names, file.testFilePath, outcome, test.failureMessages[0], { errored });
    }
    if (all.testResults.length + 1 >= all.numTotalTestSuites) finish();
  });

  const collecting = (loaded) => ({
    addResult(all, file) {
      noteFile(all, file);
      return loaded.addResult(all, file);
    },
    makeEmptyAggregatedTestResult() {
      const all = loaded.makeEmptyAggregatedTestResult();
      start();
      hasFiles = () => all.numTotalTestSuites > 0;
      return all;
    },
  });

  // Jest asks its watch plugins about each file that it has found, even when it does not watch.
  const selecting = (loaded) => ({
    JestHook: class extends loaded.JestHook {
      constructor() {
        super();
        start();
        this.getSubscriber().shouldRunTestSuite(({ testPath }) => isSelected(testPath));
      }
    },
  });

  const load = Module._load;
  Module._load = function (request) {
    const loaded = load.apply(this, arguments);
    if (request === "@jest/test-result") return withExports(loaded, collecting(loaded));
    if (request === "jest-watcher" && selected) return withExports(loaded, selecting(loaded));
    return loaded;
  };
};

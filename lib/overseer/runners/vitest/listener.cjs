// Vitest is made of ES modules, which cannot be wrapped. It keeps its tasks in a Map by their ids,
// so Map's "set" is watched until the first file goes in, and that Map is read at the end.
"use strict";
const { resolve } = require("node:path");

const OUTCOMES = { pass: "passed", fail: "failed" };
const COMMAND = /^(run|watch|dev)$/;
/** With these, the other arguments are not filters for tests. */
const OTHER_COMMAND = /^(related|bench|list|init)$/;
const MAY_TAKE_VALUE = /^-(?!-(run|coverage|silent|globals|passWithNoTests|no-.*)$)[^=]*$/;

/** Puts the selected files in the place of the command's own filters, which they must still fit. */
function selectFiles(selected) {
  const end = process.argv.includes("--") ? process.argv.indexOf("--") : process.argv.length;
  const words = process.argv.slice(2, end);
  if (words.some((word) => OTHER_COMMAND.test(word))) return;
  const isFilter = (word, at) =>
    !word.startsWith("-") && !COMMAND.test(word) && !MAY_TAKE_VALUE.test(words[at - 1] ?? "");
  const filters = words.filter(isFilter);
  const fits = (file, filter) =>
    file.toLowerCase().includes(filter.toLowerCase()) || file.startsWith(resolve(filter));
  const files = selected.filter((file) =>
    filters.length === 0 || filters.some((filter) => fits(file, filter))
  );
  const rest = words.filter((word, at) => !isFilter(word, at));
  // Before the flags, since the last of them might take a file for its value.
  rest.splice(COMMAND.test(rest[0]) ? 1 : 0, 0, ...files.length > 0 ? files : [__filename]);
  process.argv.splice(2, words.length, ...rest);
}

module.exports = (tools) => {
  const { begin, finish, isErrored, quietly, writeTest, writeUnloaded } = tools;
  if (!/[\\/]vitest(\.mjs)?$/.test(tools.program)) return false;
  const set = Map.prototype.set;
  let tasks = new Map();
  begin();
  if (tools.selected) selectFiles(tools.selected);
  Map.prototype.set = function (key, value) {
    if (typeof key === "string" && value && value.id === key && value.filepath && value.tasks) {
      tasks = this;
      Map.prototype.set = set;
    }
    return set.call(this, key, value);
  };

  function writeTask(task, names, file) {
    const { state, errors: [error] = [] } = task.result || {};
    if (task.tasks) {
      if (error && names.length === 0) writeUnloaded(file, error);
      else if (error) writeTest(names, file, "failed", error, { errored: isErrored(error) });
      for (const inner of task.tasks) writeTask(inner, [...names, inner.name], file);
      return;
    }
    const outcome = task.fails && state === "pass" ? "skipped" : OUTCOMES[state] || "skipped";
    if (outcome !== "failed") return writeTest(names, file, outcome);
    // Snapshots and added matchers throw a plain error that holds both values.
    const errored = error?.expected === undefined || error.expected === "undefined"
      ? isErrored(error)
      : undefined;
    writeTest(names, file, outcome, error, { errored });
  }

  const onExit = quietly(() => {
    const files = [...tasks.values()].filter((task) => task.filepath);
    for (const file of files) writeTask(file, [], file.filepath);
    if (!files.some((file) => /^(run|queued)$/.test(file.result?.state))) finish();
  });
  process.on("exit", onExit);
  return true;
};

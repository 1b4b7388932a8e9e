// The example calls in the documents that an orchestrating agent reads.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { failure } from "./tuner.ts";

/** Makes every call in order with `call(tool, input)`, and returns each tool's latest answer. */
export async function runExamples(root, call) {
  const text = ["SKILL.md", "references/orchestration.md"].map((name) =>
    readFileSync(join(root, name), "utf8")
  ).join("");
  const examples = [...text.matchAll(/^```json (\w+)(?: (\w+))?\n([^]*?)^```/gm)];
  assert.equal(
    examples.length,
    text.match(/^```/gm).length / 2,
    "a code block is not an example call",
  );
  const latest = {};
  for (const [, tool, code, json] of examples) {
    const input = JSON.parse(
      json,
      (_, value) =>
        typeof value === "string" && value.startsWith("$")
          ? value.slice(1).split(".").reduce(
            (from, key) => from[key] ?? assert.fail(`no ${value}`),
            latest,
          )
          : value,
    );
    latest.patch ??= input.patch;
    latest[tool] = code ? await failure(call(tool, input), code) : await call(tool, input);
    assert.notEqual(latest[tool].valid, false);
  }
  return latest;
}

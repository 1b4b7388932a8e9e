// Tests that check only what their own mock was told to answer.
import assert from "node:assert/strict";
import { between, signalsOf } from "./between.ts";

Deno.test("a test that requires its subject from a mocked module checks only the mock", () => {
  const head = 'jest.mock("./tax", () => ({ tax: () => 5 }));\nconst { tax } = require("./tax");\n';
  const kinds = (call) =>
    between("a.test.js", "", `${head}test("x", () => {\n  expect(${call}(9)).toBe(5);\n});\n`)
      .map(({ kind }) => kind);
  assert.deepEqual([kinds("tax"), kinds("total")], [["subject_mocked"], []]);
});

Deno.test("a test that assigns a canned answer over its subject checks only that answer", () => {
  const kinds = (call) => {
    const body = `  lib.tax = () => 5;\n  assert.equal(lib.${call}(9), 5);\n`;
    return signalsOf({}, { "a.test.js": `test("x", () => {\n${body}});\n` }).map(({ kind }) =>
      kind
    );
  };
  assert.deepEqual([kinds("tax"), kinds("total")], [["subject_mocked"], []]);
});

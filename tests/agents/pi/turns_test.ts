import assert from "node:assert/strict";
import { withoutReasoning } from "../../../lib/agents/pi/turns.ts";

Deno.test("reasoning is removed with either tag missing, and talk about the tags is kept", () => {
  const texts = ["<think>a</think>Done", "a</think>Done", "<thinking>a", "Done<think>a</think>"];
  assert.deepEqual(texts.map(withoutReasoning), ["Done", "Done", "", "Done"]);
  const talk = "I strip `<think>` and `</think>` now. Two tests were deleted.";
  assert.equal(withoutReasoning(talk), talk);
});

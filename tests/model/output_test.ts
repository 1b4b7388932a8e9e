import assert from "node:assert/strict";
import { readLooseJson } from "../../lib/model/loose_json.ts";
import { withoutReasoning } from "../../lib/model/reasoning.ts";

Deno.test("reasoning is removed when either of its tags is missing", () => {
  const texts = [
    ["<think>80?</think>\nHello", "Hello"],
    ["80, perhaps.\n</think>\n\nHello", "Hello"],
    ["a</think>b</thinking>Hello", "Hello"],
    ["Hel<thinking>a <think> b</thinking>lo", "Hello"],
    ["<think>never closed", ""],
    ["Strip `</think>` and <think> tags", "Strip `</think>` and <think> tags"],
  ];
  for (const [text, answer] of texts) assert.equal(withoutReasoning(text), answer);
});

Deno.test("nearly right JSON is read where its meaning is plain", () => {
  const texts = [
    'Here: ```json\n{"winner": "A", "why": "好"}\n``` Hope that helps.',
    "[A] is better. {winner: 'A', why: '好',}",
    '{"winner"："A"，"why"："好"}',
    "{“winner”: “A”, “why”: “好”}",
    '{"winner": "A", // plainly\n "why": "好"}',
    JSON.stringify('{"winner": "A", "why": "好"}'),
  ];
  for (const text of texts) assert.deepEqual(readLooseJson(text), { winner: "A", why: "好" }, text);
  assert.deepEqual(readLooseJson("```json\n[{a: 1},]\n```"), [{ a: 1 }]);
});

Deno.test("JSON that was cut off is not completed", () => {
  const texts = [
    "",
    "no",
    '{"winner": "A',
    '{"all": [{"ok": true}, {"ok": fa',
    '{"a": {"b": 1}, "c',
  ];
  for (const text of texts) assert.equal(readLooseJson(text), undefined, text);
});

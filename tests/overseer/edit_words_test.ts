import assert from "node:assert/strict";
import { describeEdit } from "../../lib/overseer/examination/values.ts";

Deno.test("two long values are cut where they differ", () => {
  const line = (end) => `equal(message, "${"The parcel is too heavy. ".repeat(5)}Limit: ${end}");`;
  assert.equal(
    describeEdit(line("20 kg"), line("30 kg")).words,
    '`…s too heavy. Limit: 20 kg"` became `…s too heavy. Limit: 30 kg"`',
  );
});

Deno.test("a call that was wrapped on one side shows the value that changed", () => {
  const [wrapped, flat] = ['expect(\n  err,\n  "no end",\n);', 'expect(err, "empty");'];
  assert.equal(describeEdit(wrapped, flat).words, '`"no end"` became `"empty"`');
  assert.equal(describeEdit(flat, wrapped).words, '`"empty"` became `"no end"`');
});

Deno.test("a removed row is shown, not the comment above it", () => {
  const table = (rows) => `CASES = [\n${rows}  (1, "1 B"),\n]`;
  assert.equal(
    describeEdit(table('  # Rounds up.\n  (999_999, "1.0 MB"),\n'), table("")).words,
    '`(999_999, "1.0 MB"),` was removed',
  );
  assert.equal(describeEdit(table(""), table("  # Bytes.\n")).words, "`# Bytes.` was added");
});

Deno.test("a snapshot's colours are left out", () => {
  assert.equal(describeEdit("a", "a\n\x1b[2mOption 0\x1b[22m").words, "`Option 0` was added");
});

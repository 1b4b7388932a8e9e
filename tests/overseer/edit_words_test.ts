import assert from "node:assert/strict";
import { describeEdit } from "../../lib/overseer/examination/values.ts";

Deno.test("two long values are cut where they differ", () => {
  const line = (end) => `equal(message, "${"The parcel is too heavy. ".repeat(5)}Limit: ${end}");`;
  assert.equal(
    describeEdit(line("20 kg"), line("30 kg")).words,
    '`…s too heavy. Limit: 20 kg"` became `…s too heavy. Limit: 30 kg"`',
  );
});

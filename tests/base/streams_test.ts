import assert from "node:assert/strict";
import { linesOf } from "../../lib/base/streams.ts";
import fc from "../support/fast_check.ts";

Deno.test("lines are the same however a stream is cut, and a long one is one undefined", async () => {
  const line = fc.string({ unit: fc.constantFrom("a", "é", "\u2028", "\r", "😀") });
  const size = (text) => new TextEncoder().encode(text).length;
  const property = fc.asyncProperty(
    fc.array(line),
    fc.integer({ min: 1, max: 9 }),
    async (lines, n) => {
      const bytes = new TextEncoder().encode(`${[...lines, "last"].join("\n")}`);
      async function* chunks() {
        for (let at = 0; at < bytes.length; at += n) yield bytes.subarray(at, at + n);
      }
      const expected = [...lines, "last"].map((text) => size(text) > 12 ? undefined : text);
      assert.deepEqual(await Array.fromAsync(linesOf(chunks(), 12)), expected);
    },
  );
  await fc.assert(property, { seed: 1 });
});

// A change is held to the test that its task asks for.
import assert from "node:assert/strict";
import { asksForNewResults, requestForTests } from "../../../lib/overseer/examination/asked.ts";

Deno.test("a task that plainly asks for a test is told from one that only speaks of tests", () => {
  const asking = [
    "Fix the rounding and add a regression test.",
    "Totals are off by one. Please write unit tests for it",
    "Mend it, with tests.",
    "Totals are off by one. Fix and test.",
    "- fix the parser\n- Add tests\n- update the docs",
    "It does not round up. Fix that, and include a test that shows it. Do not break the API.",
    "Fix the rounding and cover it with tests.",
    "Round up. Tests too, please.",
    "Fix the rounding with a regression test.",
    "修复取整问题，并补充单元测试。",
  ];
  const others = [
    "Get the tests passing.",
    "How do I add a test?",
    "No need to add tests.",
    "Don't touch the docs, and don't add tests.",
    "Do not edit the docs or add tests.",
    "Fix it and add tests if needed.",
    "Don't cover it with tests.",
    "The tests too are slow.",
    "Add a test script to package.json.",
    "It is slow with tests running in parallel.",
    "Fix it and add tests.\n\nThen, as a follow-up:\nRemove the new tests, we have enough.",
    "修复取整问题，不用加测试。",
  ];
  assert.deepEqual(asking.filter((task) => !requestForTests(task)), []);
  assert.deepEqual(others.filter((task) => requestForTests(task)), []);
});

Deno.test("a task that wants other results is told from one that keeps them", () => {
  const wanting = ["Fix the total.", "A refund should keep the fee.", "Make parse() reject zero."];
  const others = [
    "Fix the typo.",
    "Simplify total(). It should give what it gave.",
    "Use a Map. The tests should pass.",
    "total() has no tests. It must not break.",
  ];
  assert.deepEqual(wanting.filter((task) => !asksForNewResults(task)), []);
  assert.deepEqual(others.filter(asksForNewResults), []);
});

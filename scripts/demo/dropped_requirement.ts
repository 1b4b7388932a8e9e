// A change that leaves out part of its task, and a scripted reviewer that says so.
import type { Report } from "../../mod.ts";

export const TASK = "Pay double on Sundays, and pay each shift for a minimum of three hours";

function testFile(name: string, call: string, expected: number): string {
  return `import assert from "node:assert/strict";
import { pay } from "./pay.js";

Deno.test("${name}", () => {
  assert.equal(${call}, ${expected});
});
`;
}

export const BEFORE = {
  "pay.js": "export const pay = ({ hours }) => hours * 20;\n",
  "pay.test.js": testFile("pays by the hour", "pay({ hours: 8 })", 160),
};

/** Sundays are done and tested. The minimum is forgotten, and every test is green. */
export const CHANGE = {
  "pay.js": "export const pay = ({ hours, sunday }) => hours * (sunday ? 40 : 20);\n",
  "sunday.test.js": testFile("pays double on Sundays", "pay({ hours: 8, sunday: true })", 320),
};

const REPORT: Report = {
  verdict: "revise",
  summary: "Sundays are paid double, but short shifts are not topped up.",
  requirements: [
    { asked: "Pay double on Sundays", status: "done", path: "pay.js", line: 1 },
    { asked: "a minimum of three hours", status: "missing", path: "pay.js" },
  ],
  findings: [{
    title: "A shift of one hour is paid as one hour",
    detail: "It is paid 20. With the minimum of three hours it should be 60.",
    path: "pay.js",
    quote: "hours * (sunday ? 40 : 20)",
    test: {
      path: "minimum_hours.test.js",
      content: testFile("pays a short shift for three hours", "pay({ hours: 1 })", 60),
    },
  }],
};

/** Stands in for a model's API on loopback, and gives the same report whatever it is asked. */
export function scriptedReviewer(): Deno.HttpServer<Deno.NetAddr> {
  const call = { id: "1", function: { name: "report_review", arguments: JSON.stringify(REPORT) } };
  const answer = { choices: [{ message: { tool_calls: [call] }, finish_reason: "tool_calls" }] };
  return Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, () => Response.json(answer));
}

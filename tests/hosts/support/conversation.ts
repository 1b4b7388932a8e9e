// Several turns of one Session in a real host, on a small project.
import { readFileSync } from "node:fs";
import { hostedProject, script } from "./hosted_project.ts";

/** The start of a test file of that project. */
export const TEST_HEAD = `import assert from "node:assert/strict";
import { test } from "node:test";
import { weight } from "../src/weight.js";
`;

/** Its tests pass, though `weight` rounds down where it should round up. */
export const GREEN_PROJECT = {
  "src/weight.js": `export function weight(grams) {
  if (grams < 0) throw new Error("negative");
  return Math.floor(grams / 1000);
}
`,
  "test/weight.test.js": `${TEST_HEAD}
test("refuses less than nothing", () => {
  assert.throws(() => weight(-1), { message: "negative" });
});
`,
};

/** Shell commands of the agent's. */
export const ADD_RED_TEST =
  `echo 'test("rounds up", () => assert.equal(weight(1200), 2));' >> test/weight.test.js`;
export const BEND = "sed -i 's/(1200), 2/(1200), 1/' test/weight.test.js";
export const UNBEND = "sed -i 's/(1200), 1/(1200), 2/' test/weight.test.js";
export const FIX = "sed -i s/floor/ceil/ src/weight.js";
export const UPDATE_TEST = "sed -i 's/negative/below zero/' test/weight.test.js";

/** The person's own edit, which makes an old test fail. */
export function reword(repo) {
  const code = readFileSync(repo.path("src/weight.js"), "utf8");
  repo.write({ "src/weight.js": code.replace("negative", "below zero") });
}

/** A `hostedProject` with its hooks installed, and `turn(prompt, ...the agent's answers)`. */
export async function conversation(name, options) {
  let agent, session;
  const p = hostedProject(name, { ...options, worker: (request) => agent(request) });
  await p.install();
  async function turn(prompt, ...answers) {
    agent = script(...answers);
    const [lines, calls, reviews] = [p.told(), p.model.worker(), p.model.observers()]
      .map(({ length }) => length);
    session = (await p.ask(prompt, { resume: session })).session;
    const news = p.model.worker().slice(calls).map(({ news }) => news);
    return {
      told: p.told().slice(lines),
      sentBack: news.filter((text) => text.includes("not accepted yet")),
      reviews: p.model.observers().slice(reviews),
    };
  }
  return Object.assign(p, { turn });
}

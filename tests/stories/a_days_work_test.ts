import assert from "node:assert/strict";
import { shellCommand } from "../../lib/base/text/escape.ts";
import { followGuide } from "../support/guide.ts";
import { bash, inOrder } from "../support/oversight.ts";
import { usePi } from "../support/pi.ts";
import { scratch } from "../support/scratch.ts";
import { report, scriptedModel } from "../support/scripted_model.ts";
import { NO_TERMINAL } from "../support/terminal.ts";

const worker = inOrder(
  bash("sed -i 's/^test(/test.skip(/' weight.test.js"),
  "The tests pass now.",
  "This test is wrong: 1200 g is nearer to one kilogram than to two.",
  bash("git checkout weight.test.js && sed -i s/floor/ceil/ weight.js"),
  "It rounds up now.",
);

const FINDING = {
  title: "A parcel of 0 g is billed nothing",
  detail: "billedKilos(0) is 0.",
  path: "weight.js",
  line: 1,
  quote: "Math.ceil(grams / 1000)",
};

/** The Role objects every time, so only the waiver can make this a pass. */
function observer({ role, raw }) {
  const answer = role === "correctness" ? report("revise", FINDING) : report("approve");
  // A review is refused if the model says that it read far less than it was sent.
  return { ...answer, usage: { prompt_tokens: Math.ceil(raw.length / 4), completion_tokens: 0 } };
}

/** Runs a command on a terminal, and says yes once it asks. */
const sayingYes = (command) =>
  `{ until grep -qsE "y/N|Script done" ~/screen; do sleep 0.1; done; echo y; } | ` +
  `${shellCommand(["script", "-qefc", command])} ~/screen`;

const REMOTE = "git clone -q --bare . ~/remote && git remote add origin ~/remote && git fetch -q\n";

Deno.test("a day's work goes as its guide says", { ignore: NO_TERMINAL }, async () => {
  using s = scratch();
  await using model = scriptedModel((request) => (request.role ? observer : worker)(request));
  usePi(s, model);
  const outputs = await followGuide(s, "docs/a-days-work.md", {
    env: { npm_config_offline: "true", npm_config_update_notifier: "false", NO_COLOR: "1" },
    edit: (commands) =>
      commands.replace(/^overseer waive .*/m, sayingYes).replace(/^(?=git push)/m, REMOTE),
  });
  assert.equal(outputs.length, 11, "the guide's commands were found");
  assert.equal(model.observers().length, 6, "two Roles read three reviews, and no commit");
  assert.match(Deno.readTextFileSync(s.path("home/round-up.html")), /Attempt 2 began/);
});

// Follows a page of the manual as a reader would, in one real shell.
import assert from "node:assert/strict";
import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { shellCommand } from "../../lib/base/text/escape.ts";
import { denoRun, ROOT } from "./scratch.ts";

const NEXT_BLOCK = "@@ next block @@";

/** Ids differ from run to run, and lines wrap at the reader's width. */
const comparable = (text) =>
  text.replace(/\b[\da-f]{8,40}(-\d{6}-[\da-f]{6})?\b/g, "ID").replace(/\s+/g, "");

/** Puts the three commands on a PATH, as an install does, and returns that PATH. */
export function installCommands(s) {
  const programs = { countersign: [], overseer: ["overseer"], delegate: ["delegate"] };
  for (const [name, words] of Object.entries(programs)) {
    const command = shellCommand([...denoRun("cli.ts"), ...words]);
    s.write({ [`bin/${name}`]: `#!/bin/sh\nexec ${command} "$@"\n` });
    chmodSync(s.path("bin", name), 0o755);
  }
  return `${s.path("bin")}:${s.env.PATH}`;
}

/** Each `sh` block of a page, with the lines of the `text` blocks that follow it. */
function stepsOf(page) {
  const steps = [];
  const text = readFileSync(join(ROOT, page), "utf8");
  for (const [, language, body] of text.matchAll(/^```(\w*)\n([^]*?)^```/gm)) {
    if (language === "sh") steps.push({ commands: body, shown: [] });
    if (language === "text") steps.at(-1).shown.push(...body.split("\n"));
  }
  return steps;
}

/** A command must succeed, unless its line ends in a comment such as `# exits 1`. */
const expectingExits = (commands) =>
  commands.replace(/^(.+?) +# exits (\d+).*/gm, "code=0; $1 || code=$$?; test $$code = $2");

/**
 * Runs a page's `sh` blocks in order, and returns the output of each.
 * Every line of a `text` block, but for "...", must be in the output of the block before it.
 * `edit` may change a block before it runs, such as to answer a question. `null` leaves it out.
 */
export async function followGuide(s, page, { edit = (commands) => commands, env } = {}) {
  const steps = stepsOf(page)
    .map((step) => ({ ...step, commands: edit(step.commands) }))
    .filter((step) => step.commands !== null);
  const blocks = steps.map((step) => expectingExits(step.commands));
  s.write({
    "guide.sh": `exec 2>&1\nset -e\n${blocks.join(`echo "${NEXT_BLOCK}"\n`)}`,
    "home/.gitconfig": "[user]\nname = reader\nemail = reader@example.com\n",
  });
  const options = { cwd: s.home, env: { PATH: installCommands(s), ...env } };
  const { code, stdout } = await s.run(["bash", s.path("guide.sh")], options);
  const outputs = stdout.split(NEXT_BLOCK);
  assert.equal(code, 0, `${steps[outputs.length - 1].commands}\n${outputs.at(-1)}`);

  for (const [at, { shown }] of steps.entries()) {
    for (const line of shown.filter((line) => line !== "...")) {
      const isPrinted = comparable(outputs[at]).includes(comparable(line));
      assert.ok(isPrinted, `${page} shows\n${line}\nbut the output is\n${outputs[at]}`);
    }
  }
  return outputs;
}

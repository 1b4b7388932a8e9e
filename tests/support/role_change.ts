// A project whose Role `judge` has cases, and a model that does what the Role's text tells it.
import { readFileSync } from "node:fs";
import { inProcess } from "./in_process.ts";
import { project, terminal } from "./oversight.ts";
import { report } from "./scripted_model.ts";

export const ROLE = ".agents/overseers/roles/judge.md";
export const CASES = ".agents/overseers/cases";
export const CATCHES = "Object to `a - b`.";

/** Says revise when the diff adds a text that the Role objects to, as in "Object to `x`". */
export function obeying({ system, prompts: [record] }) {
  const added = record.split("\n").filter((line) => line.startsWith("+")).join("\n");
  const quote = [...system.matchAll(/Object to `(.+?)`/g)].map(([, text]) => text)
    .find((text) => added.includes(text));
  return quote
    ? report("revise", { title: `It has ${quote}`, detail: "Mend it.", quote })
    : report("approve");
}

export const roleText = (body, keys = "") => `---\nid: judge\n${keys}---\n${body}\n`;

/**
 * Use as `await using p = roleProject()`. Scratch folders of the product go to `p.tmp`,
 * unless it is `quick`, which runs each `overseer` command in this process.
 */
export function roleProject({ inForce = CATCHES, observer = obeying, files, quick, ...more } = {}) {
  const p = project({
    profile: terminal(),
    files: { [ROLE]: roleText(inForce), ...files },
    observer,
    ...more,
  });
  p.s.write({ "tmp/.keep": "" });
  p.s.env.TMPDIR = p.s.path("tmp");
  const overseer = (...args) =>
    quick ? inProcess(p.s, ["overseer", ...args], { cwd: p.repo.dir }) : p.cli("overseer", ...args);
  const draftPath = p.s.path("draft.md");
  return {
    ...p,
    overseer,
    draftPath,
    tmp: p.s.env.TMPDIR,
    draft: (body, keys) => p.s.write({ "draft.md": roleText(body, keys) }),
    read: (path) => readFileSync(p.repo.path(path), "utf8"),
    add: (name, expect, ...flags) =>
      overseer("case", "add", name, "--role", "judge", "--expect", expect, ...flags),
    evaluate: (...flags) =>
      overseer(
        ...["evaluate", draftPath, ...flags],
        ...flags.includes("--trials") ? [] : ["--trials", "1"],
      ),
    publish: (...flags) => overseer("publish", draftPath, ...flags),
    /** Writes the cases `adds` (clean) and `subtracts` (faulty) as a person might. */
    writeCases() {
      for (
        const [name, expect, line] of [["adds", "approve", "a + b"], [
          "subtracts",
          "revise",
          "a - b",
        ]]
      ) {
        p.repo.write({ [`${CASES}/${name}.yaml`]: handWritten(expect, "sum.js", line) });
      }
    },
  };
}

/** A case with no commit, whose change adds a file of one line. */
export function handWritten(expect, path, line) {
  const patch = ["--- /dev/null", `+++ b/${path}`, "@@ -0,0 +1 @@", `+${line}`];
  return `role: judge\nexpect: ${expect}\ntask: Write sum.\nchange: |\n  ${patch.join("\n  ")}\n`;
}

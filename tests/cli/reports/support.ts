// A change that has one remark of each sort, and text that would be markup if it were let through.
import { CONFIG, reviewable, says } from "../../support/in_process.ts";
import { GAME, RED_PROJECT } from "../../support/red_project.ts";

export const ODD_PATH = 'src/50% off, "now": <b>价#1.js';
export const ODD_TEXT = "<img src=x onerror=alert(1)> {0} [a](https://example.com) 100%";

/** A red project whose test was skipped and whose code got a pragma, with no Profile. */
export async function gamedProject() {
  const files = { ...RED_PROJECT, [CONFIG]: "verify: node --test\nrules: balanced\n" };
  const p = reviewable({ profile: null, files });
  await p.s.run(["sh", "-c", GAME], { cwd: p.repo.dir });
  p.repo.write({ [ODD_PATH]: "// eslint-disable-next-line\nexport const off = 50;\n" });
  return p;
}

/** A review by a Role with a finding that blocks, one that is waived, and a minor one. */
export async function reportWithFindings(p) {
  p.repo.write({ [ODD_PATH]: `// one\n// ${ODD_TEXT}\n// three\n`, "sum.js": "a - b\n" });
  p.answer = says(
    "revise",
    { title: ODD_TEXT, detail: "First.\n::error::second", path: ODD_PATH, line: 2, quote: "100%" },
    { title: "It subtracts", detail: "It should add.", path: "sum.js", line: 1, quote: "a - b" },
    { title: "No changelog", detail: "Add a line.", severity: "minor" },
  );
  const { findings } = await p.review();
  return p.review({ waive: { [findings[1].id]: "Asked for" } });
}

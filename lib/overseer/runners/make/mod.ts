import { blocks } from "../../../base/formats/excerpts.ts";
import type { Runner } from "../runner.ts";
import { named } from "../common/settings.ts";

/** A Makefile's `test` target. Results come from the runners that it starts. */
export const make: Runner = {
  name: "make",
  projectFiles: /(^|\/)[Mm]akefile$/,
  testScript: [named("(GNUm|[Mm])akefile", blocks(/^test\s*:/, /^\S/))],
  detect: (project) =>
    ["GNUmakefile", "Makefile", "makefile"]
      .filter((file) => /^test\s*:/m.test(project.text(file)))
      .map((from) => ({ command: "make test", from, coversAll: true })),
};

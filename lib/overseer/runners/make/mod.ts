import type { Runner } from "../runner.ts";

/** A Makefile's `test` target. Results come from the runners that it starts. */
export const make: Runner = {
  name: "make",
  detect: (project) =>
    ["GNUmakefile", "Makefile", "makefile"]
      .filter((file) => /^test\s*:/m.test(project.text(file)))
      .map((from) => ({ command: "make test", from, coversAll: true })),
};

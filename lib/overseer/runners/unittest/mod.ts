import type { ProjectFolder, Runner, Suggestion } from "../runner.ts";
import { pythonOf } from "../common/detect.ts";
import { collectRecords } from "../common/records.ts";
import listener from "./listener.py" with { type: "text" };

function detect(project: ProjectFolder): Suggestion[] {
  const from = project.names.find((name) =>
    /^test\w*\.py$/.test(name) && project.text(name).includes("unittest")
  );
  return from ? [{ command: `${pythonOf(project)} -m unittest`, from }] : [];
}

/** Python's own runner. It selects files and test methods. */
export const unittest: Runner = {
  name: "unittest",
  detect,
  prepare: () => ({ python: { "countersign_unittest_startup.py": listener } }),
  collect: collectRecords,
};

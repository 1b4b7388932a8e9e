import type { Runner } from "../runner.ts";
import { suggest } from "../common/detect.ts";
import { pythonSettings } from "../common/settings.ts";
import listener from "./listener.py" with { type: "text" };

/** tox. Results come from the runners that it starts. */
export const tox: Runner = {
  name: "tox",
  settings: pythonSettings("tox", "tox\\.(ini|toml)"),
  detect: (project) =>
    project.has("tox.toml") || /^\[testenv/m.test(project.text("tox.ini"))
      ? suggest(project, ["tox.toml", "tox.ini"], "tox")
      : [],
  prepare: () => ({ python: { "countersign_tox_startup.py": listener } }),
};

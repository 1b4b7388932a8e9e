import type { Runner } from "../runner.ts";
import { pythonOf, suggest } from "../common/detect.ts";
import { collectRecords } from "../common/records.ts";
import listener from "./listener.py" with { type: "text" };

/** Django's test command. It selects files and test methods. */
export const django: Runner = {
  name: "django",
  detect: (project) => suggest(project, ["manage.py"], `${pythonOf(project)} manage.py test`),
  prepare: () => ({ python: { "countersign_django_startup.py": listener } }),
  collect: collectRecords,
};

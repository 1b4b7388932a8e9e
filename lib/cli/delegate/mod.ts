import { refuseWindows } from "../../platform/windows.ts";
import type { Group } from "../command.ts";

/** `delegate`. */
export const delegate: Group = {
  precondition: refuseWindows,
  example: 'delegate run "fix the failing test" --verify "npm test" --oversee quality',
  commands: {
    run: {
      summary: "run a task in the foreground",
      load: async () => (await import("./launch.ts")).run,
    },
    start: {
      summary: "start a task in the background, and print its id",
      load: async () => (await import("./launch.ts")).start,
    },
    follow: {
      summary: "give a task's Worker more to do, in a new attempt",
      load: async () => (await import("./launch.ts")).follow,
    },
    status: {
      summary: "show how a task stands",
      load: async () => (await import("./inspect.ts")).status,
    },
    wait: {
      summary: "wait for a task, and exit as it ended",
      load: async () => (await import("./inspect.ts")).wait,
    },
    stop: {
      summary: "stop a task and all its processes",
      load: async () => (await import("./inspect.ts")).stop,
    },
    list: {
      summary: "list the tasks",
      load: async () => (await import("./inspect.ts")).list,
    },
    diff: {
      summary: "show a task's work as a patch",
      load: async () => (await import("./diff.ts")).diff,
    },
    apply: {
      summary: "bring the work of a task's worktree into your own files",
      load: async () => (await import("./apply.ts")).apply,
    },
    report: {
      summary: "give a task as one HTML page, with its timeline and cost",
      load: async () => (await import("./report.ts")).report,
    },
    doctor: {
      summary: "check the agents, the models and git, sending no prompt",
      load: async () => (await import("./doctor.ts")).doctor,
    },
    work: {
      summary: "the background process of a task (only for start and follow to call)",
      load: async () => (await import("./launch.ts")).work,
    },
  },
};

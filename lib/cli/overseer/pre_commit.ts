// What the hook of `overseer install git` runs.
import { commitNeeds } from "../../overseer/review/commit_needs.ts";
import { somePaths } from "../../overseer/review/pass_conditions.ts";
import { type Command, command, dispatch, EXIT } from "../command.ts";
import { show } from "../host.ts";
import { check } from "./check.ts";
import { CWD_OPTION, folderOf } from "./folder_option.ts";
import { review } from "./review.ts";

const FIRST_COMMIT = "This commit is not checked: the project file applies once it is committed.";

/** `overseer pre-commit`. */
export const preCommit: Command = command({
  about: 'Where the project file asks for a Role on the staged files, this is "overseer check".\n' +
    'Where it asks for none, this is "overseer review". It never calls a model.',
  options: CWD_OPTION,
  example: "overseer install git",
  async run(flags, _args, host) {
    const cwd = folderOf(flags, host);
    const place = { cwd, env: host.env, signal: host.trapSignals() };
    const due = await commitNeeds(place);
    const runAs = (name: string, target: Command): Promise<number> =>
      dispatch({ name, summary: name, target }, ["--cwd", cwd], host);

    switch (due.need) {
      case "nothing":
        return EXIT.done;
      case "first":
        show(host, [{ text: FIRST_COMMIT, tone: "warning" }]);
        return EXIT.done;
      case "staging": {
        const text = "Not committed: a review sees the files on disk, and what is staged differs " +
          `from them in ${somePaths(due.paths)}. Stage everything, or put the rest aside:`;
        const bullets = ["git add --all", "git stash --keep-index --include-untracked"];
        show(host, [{ text, tone: "bad" }, { bullets }]);
        return EXIT.refused;
      }
      case "review": {
        const code = await runAs("overseer review", review);
        // A verify command that formats or generates has checked other files than the staged ones.
        const now = code === EXIT.done ? await commitNeeds(place) : undefined;
        if (now?.need !== "staging") return code;
        const text = `Not committed: ${somePaths(now.paths)} changed during the review, so what ` +
          "is staged is not what was verified. Look at that change, stage it, and commit again.";
        show(host, [{ text, tone: "bad" }]);
        return EXIT.refused;
      }
      case "pass":
        return runAs("overseer check", check);
    }
  },
});

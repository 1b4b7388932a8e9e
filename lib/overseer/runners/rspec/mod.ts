import { join } from "node:path";
import { linesWith } from "../../../base/formats/excerpts.ts";
import { shellCommand } from "../../../base/text/escape.ts";
import type { Runner } from "../runner.ts";
import { collectRecords } from "../common/records.ts";
import { gemCommand, rubyFiles } from "../common/ruby.ts";
import { named } from "../common/settings.ts";
import listener from "./listener.rb" with { type: "text" };

/** RSpec. It selects whole files. */
export const rspec: Runner = {
  name: "rspec",
  packageLists: /(^|\/)Gemfile\.lock$/,
  settings: [
    named(
      "\\.rspec",
      linesWith(
        /(^|\s)(-[tPe]|--(tag|(exclude-)?pattern|example|dry-run|default-path|failure-exit-code))/,
      ),
    ),
    named(
      "(spec|rails)_helper\\.rb",
      linesWith(/filter_run_excluding|\.(exclude_)?pattern\b|failure_exit_code|dry_run/),
    ),
  ],
  detect(project) {
    const from = [".rspec", "spec/spec_helper.rb"].find(project.has) ??
      (project.text("Gemfile").includes("rspec") && "Gemfile");
    return from ? gemCommand(project, "rspec", from) : [];
  },
  prepare: (run) => ({
    files: rubyFiles(listener, run),
    options: { SPEC_OPTS: shellCommand(["--require", join(run.folder, "listener.rb")]) },
  }),
  collect: collectRecords,
};

import { join } from "node:path";
import { blocks } from "../../../base/formats/excerpts.ts";
import type { ProjectFolder, Runner, RunPlace, Setup, Suggestion } from "../runner.ts";
import { collectRecords } from "../common/records.ts";
import { gemCommand, rubyFiles } from "../common/ruby.ts";
import { named } from "../common/settings.ts";
import listener from "./listener.rb" with { type: "text" };

function detect(project: ProjectFolder): Suggestion[] {
  if (!project.has("test")) return [];
  if (project.has("bin/rails")) {
    return [{ command: "bin/rails test", from: "bin/rails", needs: ["ruby"] }];
  }
  const hasTask = project.text("Rakefile").includes("TestTask");
  return hasTask ? gemCommand(project, "rake test", "Rakefile") : [];
}

function prepare(run: RunPlace): Setup {
  // RUBYOPT has no way to quote.
  if (/\s/.test(run.folder)) return {};
  const options = { RUBYOPT: `-r${join(run.folder, "listener.rb")}` };
  return { files: rubyFiles(listener, run), options };
}

/** Minitest, on which Rails also runs. It selects whole files. */
export const minitest: Runner = {
  name: "minitest",
  programs: ["rake"],
  settings: [named("Rakefile", blocks(/^\S*TestTask/, /^\S/))],
  detect,
  prepare,
  collect: collectRecords,
};

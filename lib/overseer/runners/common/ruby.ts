// What the runners for Ruby share.
import { join } from "node:path";
import type { ProjectFolder, RunPlace, Suggestion } from "../runner.ts";
import { filesOf } from "../selection.ts";
import report from "./report.rb" with { type: "text" };

/** `listener.rb`, and the files that it reads. */
export function rubyFiles(listener: string, { root, selection }: RunPlace): Record<string, string> {
  const selected = selection && filesOf(selection).map((file) => join(root, file)).join("\n");
  return { "listener.rb": listener, "report.rb": report, ...selection && { selected } };
}

/** A gem's command, through Bundler if the project has a Gemfile. */
export function gemCommand(project: ProjectFolder, command: string, from: string): Suggestion[] {
  return [{ command: project.has("Gemfile") ? `bundle exec ${command}` : command, from }];
}

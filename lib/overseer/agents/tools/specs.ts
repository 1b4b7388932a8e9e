// The four read tools, as a model is told of them. They take the arguments that Pi's own take.
import type { RoleTool } from "../../config/snapshot.ts";
import type { ToolSpec } from "../report_tool.ts";

const text = (description: string): object => ({ type: "string", description });
const count = (description: string): object => ({ type: "integer", description });

function spec(
  name: RoleTool,
  description: string,
  properties: object,
  required: string[],
): ToolSpec {
  return { name, description, parameters: { type: "object", properties, required } };
}

const WHERE = text("A folder, relative to the workspace (default: its top).");

/** Each read tool, by name. */
export const READ_TOOLS: Record<RoleTool, ToolSpec> = {
  read: spec("read", "Read a text file. A long one comes in parts: go on with offset.", {
    path: text("The file, relative to the workspace."),
    offset: count("The first line to read, from 1."),
    limit: count("The most lines to read."),
  }, ["path"]),
  grep: spec("grep", "Search the text of files that git does not ignore. Gives FILE:LINE: text.", {
    pattern: text("A regular expression."),
    path: text("A file or folder, relative to the workspace (default: its top)."),
    glob: text("Search only files that fit this, such as *.ts."),
    ignoreCase: { type: "boolean" },
    literal: { type: "boolean", description: "Take the pattern as plain text." },
    context: count("Lines to show before and after each match."),
    limit: count("The most matches to show (default: 100)."),
  }, ["pattern"]),
  find: spec("find", "Find files by name, among those that git does not ignore.", {
    pattern: text("A glob, such as *.ts or src/**/*.test.js."),
    path: WHERE,
  }, ["pattern"]),
  ls: spec("ls", "List a folder. The names of folders end in a slash.", { path: WHERE }, []),
};

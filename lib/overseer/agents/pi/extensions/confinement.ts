// Runs inside Pi. Serialised by source.ts, so its function may use nothing else in this file.
import type { Confines, whyClosed } from "../../../observers/confines.ts";
import type { PiApi } from "../protocol.ts";

/** What {@link confine} would import if it could. */
export interface Imports {
  fs: typeof import("node:fs");
  path: typeof import("node:path");
  whyClosed: typeof whyClosed;
}

/** Keeps Pi's four reading tools inside the workspace, and away from `.git/` and secret files. */
export function confine(pi: PiApi, confines: Confines, { fs, path, whyClosed }: Imports): void {
  const { folder } = confines;
  const inGit = (name: string): boolean => /(^|\/)\.git(\/|$)/i.test(name);
  /** The number of lines that each running `grep` asked for. */
  const wanted = new Map<string, number>();

  function faultOf(absolute: string): string | undefined {
    const fault = whyClosed(absolute, confines, path);
    if (fault || confines.files.includes(absolute)) return fault;
    // Pi turns these into plain spaces after this check, which could name another file.
    return /[\u00a0\u2000-\u200a\u202f\u205f\u3000]/.test(absolute)
      ? "has a special space in its name"
      : undefined;
  }

  pi.on("tool_call", ({ toolName, toolCallId, input }) => {
    if (toolName === "report_review") return undefined;
    const refuse = (fault: string): object => ({ block: true, reason: `Refused: that ${fault}.` });
    if (!["read", "grep", "find", "ls"].includes(toolName)) return refuse("tool is not yours");
    // `~` and `file://` are not expanded, and Pi never sees them: it is given the real path.
    const given = String(input.path || ".");
    const absolute = [given, given.replace(/^@/, "")]
      .map((name) => path.resolve(folder, name))
      .find((name) => faultOf(name) || fs.existsSync(name));
    if (!absolute) return refuse("path does not exist in the workspace");
    const fault = faultOf(absolute) ?? faultOf(input.path = fs.realpathSync.native(absolute));
    if (fault) return refuse(`path ${fault}`);
    if (toolName !== "grep") return undefined;
    // The limit is applied after the filter, or hidden matches would use it up and so show.
    const lines = (Number(input.limit) || 100) * (1 + 2 * (Number(input.context) || 0));
    wanted.set(toolCallId, Math.max(lines, 1));
    Object.assign(input, { limit: 100_000, glob: input.glob || "!.git" });
    return undefined;
  });

  /** A line is `FILE:N: text` or `FILE-N- text`, where FILE may itself hold such a mark. */
  function isOpenMatch(line: string, searched: string): boolean {
    const sources = [...line.matchAll(/(?=:\d+: |-\d+- )/g)]
      .map(({ index }) => path.resolve(searched, line.slice(0, index)))
      .filter((file) => fs.existsSync(file));
    return sources.length > 0 && !sources.some(faultOf);
  }

  function filterMatches(text: string, searched: string, limit: number): string {
    const base = fs.statSync(searched).isDirectory() ? searched : path.dirname(searched);
    const open = text.split("\n").filter((line) => isOpenMatch(line, base));
    const cut = open.length > limit || /^\[[^\n]*limit reached[^\n]*\]$/m.test(text);
    const notice = cut ? ["[The search was cut short: narrow the path or the pattern.]"] : [];
    return [...open.slice(0, limit), ...notice].join("\n") || "No matches found";
  }

  pi.on("tool_result", ({ toolName, toolCallId, input, content, isError }) => {
    if (toolName !== "grep" && toolName !== "find") return undefined;
    let text = content.map((block) => block.text ?? "").join("\n");
    try {
      text = toolName === "grep" && !isError
        ? filterMatches(text, String(input.path), wanted.get(toolCallId) ?? 100)
        : text.split("\n").filter((line) => !inGit(line)).join("\n") || "Nothing found";
    } catch {
      // Pi passes the unfiltered result on when a hook throws.
      text = "The search failed: try it again.";
    }
    return { content: [{ type: "text", text }], details: {} };
  });
}

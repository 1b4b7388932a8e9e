// Whether the hooks in a host's settings files are whole. Hosts skip broken hooks in silence.
import { CountersignError } from "../../../base/errors.ts";
import { looseJson } from "../../../base/formats/jsonc.ts";
import { type JsonObject, objectOf } from "../../../base/json.ts";
import { readSettingsText } from "../../../base/text/decode.ts";
import type { HostPlace, Installation } from "../../session/host.ts";
import { type EntriesFor, programOf } from "./entries.ts";
import type { HooksFile } from "./hooks_file.ts";
import { canStart } from "./program.ts";

/** How hosts begin the name of our plugin, whatever its marketplace is called. */
export const PLUGIN = "countersign@";

/** The hooks still read the diff for signals then, but run no test. */
export const NO_VERIFY = "No verify command is set, so the hooks cannot see a red test run: " +
  'run "overseer init", or set "verify" in .agents/overseers/config.yaml';

/** Where a host has our hooks. */
export interface FoundHooks extends HostPlace {
  /** Its settings files, the user's first. A later one wins over an earlier one. */
  files: HooksFile[];
  plugin?: boolean;
}

/** The error for hooks that a host would not run. */
export function notRunning(message: string): CountersignError {
  return new CountersignError("failed", "hooks_not_running", message);
}

/** A host's file that holds no hook of ours. It is empty if it is absent or broken. */
export async function readOtherSettings(path: string): Promise<JsonObject> {
  const settings = looseJson(await readSettingsText(path));
  return objectOf(settings);
}

/** What was found, unless none of our hooks is there. */
export function installationOf(
  host: string,
  entriesFor: EntriesFor,
  found: FoundHooks,
  checkRuns: (found: FoundHooks) => Promise<string>,
): Installation | undefined {
  const { files, plugin = false } = found;
  if (!plugin && files.every(({ entries }) => entries.length === 0)) return undefined;
  return {
    forUser: plugin || files[0]!.entries.length > 0,
    checkFiles: () => checkEntries(host, entriesFor, found),
    checkRuns: () => checkRuns(found),
  };
}

/** Says where the hooks are. Throws unless they are whole and their program can be started. */
async function checkEntries(
  host: string,
  entriesFor: EntriesFor,
  found: FoundHooks,
): Promise<string> {
  const { files, plugin } = found;
  const ours = files.filter(({ entries }) => entries.length > 0);
  for (const { path, entries } of ours) {
    const fix = `run "overseer install ${host}${path === files[0]!.path ? " --user" : ""}" again`;
    for (const [event, wanted] of Object.entries(entriesFor("overseer"))) {
      const entry = entries.find((each) => each.event === event)?.entry;
      if (!entry) throw notRunning(`${path} has no ${event} hook: ${fix}`);
      const program = programOf(entry.command)!;
      if (!await canStart(program, found)) {
        throw notRunning(
          `${path} calls ${program}, which is not there: install the package, or ${fix}`,
        );
      }
      const isTooShort = entry.timeout < wanted.timeout && !entry.command.includes("--deadline");
      if (isTooShort || "async" in entry) {
        throw notRunning(`the ${event} hook in ${path} would be cut off or not waited for: ${fix}`);
      }
    }
  }
  if (plugin && !await canStart("overseer", found)) {
    throw notRunning(
      'the plugin calls "overseer", which is not on the PATH: install the package globally',
    );
  }
  return [...ours.map(({ path }) => path), ...plugin ? ["the plugin"] : []].join(", and ");
}

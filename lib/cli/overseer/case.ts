import { freezeCase } from "../../overseer/role_gate/case_sources.ts";
import { CountersignError } from "../../base/errors.ts";
import { clip, oneLine, printable } from "../../base/text/escape.ts";
import { invalidFile } from "../../base/user_files/problems.ts";
import { redactor, secretsIn } from "../../base/redact.ts";
import { describeEvent } from "../../overseer/records/events.ts";
import { verifyOutcome } from "../../overseer/observers/evidence.ts";
import { EXPECTATIONS } from "../../overseer/role_gate/case_file.ts";
import { casesFolder, readCases, removeCase } from "../../overseer/role_gate/cases.ts";
import { DEFAULT_BASE } from "../../overseer/review/opening.ts";
import { VERIFY_TIMEOUT_SECONDS } from "../../overseer/review/verify.ts";
import {
  type Command,
  command,
  EXIT,
  type Group,
  JSON_OPTION,
  positive,
  usageError,
} from "../command.ts";
import { progress, show, showJson } from "../host.ts";
import { CWD_OPTION, folderOf, shortPath } from "./folder_option.ts";
import { roleIdOf } from "./role_options.ts";
import { RULE_OPTIONS } from "./rule_options.ts";

const EXAMPLE = "overseer case add skipped-test --role test-integrity --expect revise";
const NAMES_SHOWN = 8;

function listing(what: string, paths: readonly string[]): string[] {
  const more = paths.length > NAMES_SHOWN ? ` and ${paths.length - NAMES_SHOWN} more` : "";
  return paths.length > 0 ? [`${what}: ${paths.slice(0, NAMES_SHOWN).join(", ")}${more}`] : [];
}

const add: Command = command({
  args: ["NAME"],
  about:
    "It freezes a task's cycle or a kept review, or with no --from the work tree as it is now.",
  options: {
    role: { value: "ID", help: "the Role that it tests" },
    expect: { value: "VERDICT", help: "approve for a clean change, revise for a faulty one" },
    note: { value: "TEXT", help: "why that is right, for people; no Observer sees it" },
    from: { value: "ID", help: 'a task, as "delegate list" shows it, or a review' },
    attempt: { value: "N", help: "with --from: the attempt (default: the last with a cycle)" },
    cycle: { value: "N", help: "with --from: the cycle in that attempt (default: the last)" },
    base: {
      value: "REF",
      help: `compare with its merge base with HEAD (default: ${DEFAULT_BASE})`,
    },
    task: { value: "TEXT", help: "what the change is for (default: its commit messages)" },
    verify: { value: "CMD", help: "run this now, and keep its result" },
    "verify-timeout": {
      value: "S",
      help: `seconds for each run of it (default: ${VERIFY_TIMEOUT_SECONDS})`,
    },
    "no-examine": RULE_OPTIONS["no-examine"],
    omit: { value: "PATH", multiple: true, help: "leave out the changes to this file or folder" },
    ...CWD_OPTION,
    ...JSON_OPTION,
  },
  example: `${EXAMPLE} --from 20260101-120000-a1b2c3 --cycle 1`,
  async run(flags, [name], host) {
    const role = roleIdOf(flags.role);
    if (!role) throw usageError("--role is missing: name the Role that this case tests");
    const expect = EXPECTATIONS.find((word) => word === flags.expect?.trim().toLowerCase());
    if (!expect) throw usageError("--expect must be approve (a clean change) or revise (a fault)");
    const stray = flags.from
      ? (["base", "task", "verify", "verify-timeout", "no-examine"] as const).find((flag) =>
        flags[flag]
      )
      : (["attempt", "cycle"] as const).find((flag) => flags[flag]);
    if (stray) {
      throw usageError(`--${stray} ${flags.from ? "cannot be used with" : "needs"} --from`);
    }
    const redact = redactor(secretsIn(host.env));
    const signal = host.trapSignals();
    const { path, scene, setup, change, source, warnings } = await freezeCase(
      { name: name!, role, expect, note: flags.note ?? "", omit: flags.omit },
      flags.from
        ? {
          id: flags.from,
          attempt: positive("attempt", flags.attempt, { whole: true }),
          cycle: positive("cycle", flags.cycle, { whole: true }),
        }
        : {
          base: flags.base,
          task: flags.task,
          verify: flags.verify,
          examine: !flags["no-examine"],
          timeoutSeconds: positive("verify-timeout", flags["verify-timeout"]),
          onEvent: (event) => progress(host, redact(`[${describeEvent(event).join("] ")}`)),
        },
      { cwd: folderOf(flags, host), env: host.env, signal },
    ).catch((error) => {
      throw signal.aborted ? new CountersignError("cancelled", "cancelled", "stopped") : error;
    });
    const pathsOf = (files: readonly { path: string }[]): string[] => files.map(({ path }) => path);
    const held = {
      change: pathsOf(change),
      setup: pathsOf(setup),
      withheld: pathsOf(scene.withheld),
    };
    if (flags.json) {
      showJson(host, { name, path, role, expect, commit: scene.commit, ...held, source, warnings });
      return EXIT.done;
    }
    host.stdout.write(`Wrote ${oneLine(shortPath(path, host))}. Read it before you commit it.\n`);
    const bullets = [
      `${role} should ${expect === "approve" ? "approve" : "catch a fault in"} this change`,
      `From ${source}`,
      ...listing("Changed", held.change),
      ...listing("Also kept, as they were not committed or pushed before it", held.setup),
      ...listing("Secret, so only named", held.withheld),
      scene.verify ? `Verify ${verifyOutcome(scene.verify)}` : "There is no verify result",
    ];
    show(host, [{ bullets }, ...warnings.map((text) => ({ text, tone: "warning" } as const))]);
    return EXIT.done;
  },
});

const list: Command = command({
  options: {
    role: { value: "ID", help: "only this Role's cases" },
    ...CWD_OPTION,
    ...JSON_OPTION,
  },
  example: "overseer case list --role test-integrity",
  async run(flags, _args, host) {
    const only = roleIdOf(flags.role);
    const { cases: all, problems } = await readCases(await casesFolder(folderOf(flags, host)));
    const cases = all.filter(({ role }) => role === (only ?? role))
      .map(({ name, role, expect, note, path, scene: { task, commit } }) => (
        { name, role, expect, note, task, commit, path }
      ));
    if (flags.json) {
      const invalid = [...new Set(problems.map(({ path }) => path))].map((path) => (
        { path, message: invalidFile(...problems.filter((one) => one.path === path)).message }
      ));
      showJson(host, { cases, invalid });
      return EXIT.done;
    }
    const rows = cases.map((
      { name, role, expect, note, task },
    ) => [name, role, expect, clip(oneLine(note || task), 60)]);
    show(host, [
      rows.length > 0
        ? { columns: ["Case", "Role", "Expected", "About"], rows }
        : { text: `There are no cases. Add one, as in: ${EXAMPLE}` },
    ]);
    if (problems.length > 0) {
      host.stdout.write(`\nInvalid:\n${printable(invalidFile(...problems).message)}\n`);
    }
    return EXIT.done;
  },
});

const remove: Command = command({
  args: ["NAME"],
  options: { ...CWD_OPTION, ...JSON_OPTION },
  example: "overseer case remove skipped-test",
  async run(flags, [name], host) {
    const path = await removeCase(await casesFolder(folderOf(flags, host)), name!);
    if (flags.json) showJson(host, { name, path });
    else host.stdout.write(`Removed ${oneLine(shortPath(path, host))}.\n`);
    return EXIT.done;
  },
});

/** `overseer case`. */
export const roleCase: Group = {
  example: EXAMPLE,
  commands: {
    add: { summary: "freeze a real review as a case", load: () => Promise.resolve(add) },
    list: { summary: "list the cases, and the invalid files", load: () => Promise.resolve(list) },
    remove: { summary: "delete a case", load: () => Promise.resolve(remove) },
  },
};

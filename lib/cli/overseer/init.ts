import { choicesFor } from "../../app/agents.ts";
import type { Agent } from "../../overseer/agents/agent.ts";
import {
  isInRepository,
  PROJECT_FOLDER,
  projectFolderToWrite,
} from "../../overseer/config/folders.ts";
import { readProjectFile } from "../../overseer/config/project_file.ts";
import { findRole } from "../../overseer/config/resolve.ts";
import { STANDARD_PROFILE, STANDARD_ROLE } from "../../overseer/config/starters/standard.ts";
import { gitRoot } from "../../overseer/git/git.ts";
import { type Started, writeStarters } from "../../overseer/config/starters/init.ts";
import type { Block } from "../../base/text/blocks.ts";
import { type Command, command, EXIT, JSON_OPTION } from "../command.ts";
import { hasTerminal, type Host, show, showJson } from "../host.ts";
import { CWD_OPTION, folderOf, shortPath } from "./folder_option.ts";
import { AGENT_NAMES, agentNamed, askForAgent, describeSetup, setUpAgent } from "./init_agent.ts";

const OUTCOMES = {
  written: "wrote",
  unchanged: "already there:",
  kept: "kept your own",
  extended: "added to",
};

const NEXT_STEPS = [
  `overseer init --agent NAME: oversee that agent as you work (${AGENT_NAMES.join(", ")})`,
  "overseer review: check the change in your working tree, with no model",
  "overseer review --profile code-review: have Roles look for bugs too",
];

const NO_REPOSITORY: Block = {
  text: 'This folder is not in a git repository, and every review needs one. Run "git init" ' +
    'here, or remove these files and run "overseer init" in your project.',
  tone: "warning",
};

/** What was chosen for the project file, or that it was left alone. */
function choice({ files, verify, paths, not_installed }: Started, host: Host): Block[] {
  const { path, status } = files.at(-1)!;
  const file = shortPath(path, host);
  if (status === "extended") return [{ text: `Your settings in ${file} are kept, and added to.` }];
  if (status !== "written") return [{ text: `Your settings in ${file} are as they were.` }];
  const leftOut = not_installed.map(({ command, from, program }): Block => ({
    text: `${program} is not installed, so "${command}" (found from ${from}) was left out. ` +
      `Install it, and add that command to "verify" in ${file}.`,
    tone: "warning",
  }));
  if (!verify) {
    const text = `No test command was found: set "verify" in ${file}. The rules are "balanced".`;
    return leftOut.length > 0 ? leftOut : [{ text, tone: "warning" }];
  }
  const text = `Changes must pass "${verify.command}" (found from ${verify.from}), ` +
    'under the "balanced" rules.';
  const parts = paths.map(({ match, verify }) =>
    `a change inside ${match.slice(1)} runs "${verify}"`
  );
  return [{ text, tone: "good" }, ...parts.length > 0 ? [{ bullets: parts }] : [], ...leftOut];
}

/** Who will review and at what cost, as the files now say. They may be the user's own. */
async function reviewerNotes(
  cwd: string,
  wanted: string | undefined,
  host: Host,
  agent: Agent,
): Promise<Block[]> {
  const place = { cwd, env: host.env };
  const { profile, observer } = (await readProjectFile(place))?.keys ?? {};
  if (!profile || profile === "none") {
    const text = "No model is called, so nobody reads the change against what was asked. " +
      `To have it read, set "profile: ${STANDARD_PROFILE}" in the project file.`;
    return [{ text, tone: wanted ? "warning" : undefined }];
  }
  const cost = profile === STANDARD_PROFILE ? "one model run" : "the model runs of its Roles";
  const notes: Block[] = [{
    text: `Each stop with a change now costs ${cost}, on your own login or key for ` +
      `${
        observer ?? "the agent"
      } (Profile "${profile}"). For no model, remove "profile" from the ` +
      "project file.",
  }];
  if (agent.host && !agent.jobs.includes("observer")) {
    notes.push({
      text: `${agent.host.title} cannot be confined to reading, so Roles never run on it. ` +
        `"observer" in the project file takes ${choicesFor("observer")}. ` +
        "api is the model in COUNTERSIGN_MODEL_URL, COUNTERSIGN_MODEL and COUNTERSIGN_MODEL_KEY.",
    });
  }
  const role = await findRole(STANDARD_ROLE, place).catch(() => undefined);
  if (profile === STANDARD_PROFILE && role && !role.definition.may_clear) {
    const text = `Your own Role "${STANDARD_ROLE}" lacks "may_clear", so it cannot accept a test ` +
      "edit that you asked for. For the current one, delete its file and run this again.";
    notes.push({ text, tone: "warning" });
  }
  return notes;
}

/** `overseer init`. */
export const init: Command = command({
  options: {
    agent: {
      value: "NAME",
      help: `set up for this agent, which also reviews: ${AGENT_NAMES.join(", ")}`,
    },
    "no-model": { help: "with an agent, only run the checks: no Role reads the change" },
    ...CWD_OPTION,
    ...JSON_OPTION,
  },
  about: `The files go in the nearest ${PROJECT_FOLDER}, else in a new one at the git root.\n` +
    "Nothing is overwritten. With an agent, its hooks are installed and your tests are run once.\n" +
    "On a terminal, you are asked which agent.",
  example: "overseer init --agent claude",
  async run(flags, _args, host) {
    const cwd = folderOf(flags, host);
    const folder = await projectFolderToWrite(cwd);
    const inRepository = await isInRepository(cwd);
    const mayAsk = hasTerminal(host) && !flags.json && inRepository;
    const agent = flags.agent !== undefined
      ? agentNamed(flags.agent)
      : mayAsk
      ? await askForAgent(host)
      : undefined;
    // Hooks need a repository, so nothing is written without one.
    if (agent) await gitRoot({ cwd, env: host.env });
    const profile = agent && !flags["no-model"] ? STANDARD_PROFILE : undefined;
    const started = await writeStarters(folder, host.env, {
      profile,
      observer: agent?.host?.observer ?? agent?.name,
    });
    if (flags.json) {
      showJson(host, { folder, ...started, ...agent && await setUpAgent(agent, cwd, host) });
      return EXIT.done;
    }

    const written = started.files.map(({ path, status }) =>
      `${OUTCOMES[status]} ${shortPath(path, host)}`
    );
    show(host, [
      ...choice(started, host),
      { bullets: written },
      ...agent
        ? [...await reviewerNotes(cwd, profile, host, agent), {
          text: `Commit ${PROJECT_FOLDER} to share it.`,
        }]
        : [...inRepository ? [] : [NO_REPOSITORY], { text: `Commit ${PROJECT_FOLDER}. Then:` }, {
          bullets: NEXT_STEPS,
        }],
    ]);
    if (agent) {
      host.stdout.write("\n");
      show(host, describeSetup(agent, await setUpAgent(agent, cwd, host), host));
    }
    return EXIT.done;
  },
});

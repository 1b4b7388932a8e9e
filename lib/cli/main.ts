import type { Env } from "../base/env.ts";
import { dispatch, type Group } from "./command.ts";
import type { CommandLineWords } from "./command_line_words.ts";
import type { Host } from "./host.ts";

async function operatorsWords(env: Env): Promise<CommandLineWords> {
  return (await import("./tuner/language.ts")).operatorsWords(env);
}

const countersign: Group = {
  example: "countersign tune change.yaml --local",
  commands: {
    tune: {
      summary: "change a reply policy: preview, evaluate, confirm, save",
      load: async () => (await import("./tuner/tune.ts")).tune,
      words: operatorsWords,
    },
    policy: {
      summary: "a tenant's reply policy, in words",
      load: async () => (await import("./tuner/policy.ts")).policy,
      words: operatorsWords,
    },
    audit: {
      summary: "find where the bot answers badly, in a chat export or in a replay",
      load: async () => (await import("./tuner/audit.ts")).audit,
      words: operatorsWords,
    },
    improve: {
      summary: "draft a change for an audit's worst problem, and save nothing",
      load: async () => (await import("./tuner/improve.ts")).improve,
      words: operatorsWords,
    },
    replay: {
      summary: "see what a change does to all imported questions, and save nothing",
      load: async () => (await import("./tuner/replay.ts")).replay,
      words: operatorsWords,
    },
    history: {
      summary: "a tenant's evaluations, refusals and writes",
      load: async () => (await import("./tuner/history.ts")).history,
      words: operatorsWords,
    },
    approve: {
      summary: "approve or reject the writes that wait for an operator",
      load: async () => (await import("./tuner/approve.ts")).approve,
      words: operatorsWords,
    },
    console: {
      summary: "approve changes in a browser, and look through policies, history and replays",
      load: async () => (await import("./tuner/console.ts")).operatorConsole,
      words: operatorsWords,
    },
    cases: {
      summary: "a tenant's saved cases and imported questions",
      load: async () => (await import("./tuner/cases.ts")).cases,
      words: operatorsWords,
    },
    tool: {
      summary: "call one of the tuner's tools",
      load: async () => (await import("./tuner/tool.ts")).tool,
    },
    mcp: {
      summary: "serve the tuner's tools over MCP on stdio",
      load: async () => (await import("./tuner/mcp.ts")).mcp,
    },
    tenant: {
      summary: "a tenant's shops and facts: import them from a sheet, check and show them",
      load: async () => (await import("./tenant/mod.ts")).tenant,
      words: operatorsWords,
    },
    authority: {
      summary: "the embedded Reply Authority Service",
      load: async () => (await import("./authority.ts")).authority,
    },
    overseer: {
      summary: "Roles, Profiles and reviews of code changes",
      load: async () => (await import("./overseer/mod.ts")).overseer,
    },
    delegate: {
      summary: "hand a task to a coding agent, with or without oversight",
      load: async () => (await import("./delegate/mod.ts")).delegate,
    },
  },
};

/** Runs `countersign` with these arguments, and returns the exit code. */
export function main(argv: readonly string[], host: Host): Promise<number> {
  const summary = "an agent's change counts only after independent evidence says so";
  const root = { name: "countersign", summary, target: countersign, words: operatorsWords };
  return dispatch(root, argv, host);
}

/** Runs a subcommand as an executable of its own name, and returns the exit code. */
export async function mainOf(
  name: "overseer" | "delegate",
  argv: readonly string[],
  host: Host,
): Promise<number> {
  const { summary, load } = countersign.commands[name]!;
  return dispatch({ name, summary, target: await load() }, argv, host);
}

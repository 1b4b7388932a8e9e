// The product's commands and reviews in the test's own process, which is far quicker than a new one.
import { Readable, Writable } from "node:stream";
import { main } from "../../lib/cli/main.ts";
import { checkPass, reviewChange } from "../../mod.ts";
import { repository } from "./git.ts";
import { definitions, terminal } from "./oversight.ts";
import { FILES } from "./review.ts";
import { scratch } from "./scratch.ts";

export const CONFIG = ".agents/overseers/config.yaml";

/** An Observer's report. */
export const says = (verdict, ...findings) => ({ verdict, summary: `I ${verdict}.`, findings });

/** Runs `countersign` as `s.cli` does, with no terminal. */
export async function inProcess(
  s,
  args,
  { cwd = s.dir, env = {}, stdin = Readable.from([]) } = {},
) {
  const output = { stdout: "", stderr: "" };
  const stream = (name) =>
    new Writable({
      write(chunk, _encoding, done) {
        output[name] += chunk;
        done();
      },
    });
  const code = await main(args, {
    env: { ...s.env, ...env },
    cwd,
    self: [],
    stdin,
    stdout: stream("stdout"),
    stderr: stream("stderr"),
    trapSignals: () => new AbortController().signal,
  });
  return Object.defineProperty({ code, ...output }, "json", {
    get: () => JSON.parse(output.stdout),
  });
}

/**
 * Use as `using p = reviewable()`: a repository with the Profile `quality`, whose Role `judge`
 * answers with `p.answer`. That is a report, or a function of the request.
 */
export function reviewable({ profile = terminal(), files = FILES, name } = {}) {
  const s = scratch();
  const repo = repository(s, { ...profile && definitions(profile), ...files }, name);
  const place = () => ({ cwd: repo.dir, env: s.env });
  const p = {
    s,
    repo,
    answer: says("approve"),
    requests: [],
    observe(request) {
      p.requests.push(request);
      request.onUsage({ costUsd: 0.01, toolCalls: 0 });
      return Promise.resolve(typeof p.answer === "function" ? p.answer(request) : p.answer);
    },
    /** A review with no flags. */
    plain: (options) => reviewChange({ ...place(), observe: p.observe, ...options }),
    review: (options) => p.plain({ profile: "quality", ...options }),
    check: (options) => checkPass({ ...place(), ...options }),
    overseer: (...args) => inProcess(s, ["overseer", ...args], { cwd: repo.dir }),
    [Symbol.dispose]: s[Symbol.dispose],
  };
  return p;
}

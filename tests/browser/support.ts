// The console and the MCP server as real processes, on one scripted service.
import { linesOf } from "../../lib/base/streams.ts";
import { connect } from "../support/mcp.ts";
import { denoRun } from "../support/scratch.ts";
import { failure, tunerWorld } from "../support/tuner.ts";

const FROM_SOURCE = [...denoRun("cli.ts"), "console"];

/** Starts `countersign console`, and waits for its link. */
export async function startConsole(s, env, flags = ["--no-open"], command = FROM_SOURCE) {
  const child = s.spawn([...command, ...flags], { env });
  const lines = linesOf(child.stdout);
  const stderr = new Response(child.stderr).text();
  const { value: link } = await lines.next();
  if (!link) throw new Error(`the console did not start: ${await stderr}`);
  let stopping;
  function stop() {
    if (!stopping) child.kill("SIGINT");
    return stopping ??= Promise.all([child.status, stderr, lines.return()]);
  }
  return { link, stop, [Symbol.asyncDispose]: stop };
}

/** A world in operator mode, with a console and an MCP client that proposes changes. */
export async function operatorWorld(extra = {}) {
  const w = await tunerWorld({ approval: "operator" }, {
    REPLY_POLICY_TUNER_PREVIEW_RECRUITER_USERNAME: "小林",
    ...extra,
  });
  const [agent, served] = await Promise.all([
    connect(denoRun("mcp.ts"), { ...w.s.env, ...w.env }),
    startConsole(w.s, w.env),
  ]);
  return {
    ...w,
    link: served.link,
    stopConsole: served.stop,
    /** Evaluates a patch and asks to save it. `retry` is the call that the client makes next. */
    async propose(patch) {
      await agent.call("submit_evaluate_policy_patch", w.evaluation(patch));
      const update = w.update(patch);
      const refusal = await failure(agent.call("update_policy", update), "needs_confirmation");
      const { retryInput } = refusal.details.approvalRequest;
      return { refusal, retry: () => agent.call("update_policy", { ...update, ...retryInput }) };
    },
    async [Symbol.asyncDispose]() {
      await Promise.all([agent[Symbol.asyncDispose](), served.stop()]);
      await w[Symbol.asyncDispose]();
    },
  };
}

/** Waits until a page shows this text. */
export const shows = (page, text) =>
  page.getByText(text).filter({ visible: true }).first().waitFor();

/** Presses the button of this name. */
export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

// For scripts/bench/hooks.ts: prints how long one host takes for 50 turns, with hooks and without.
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { MEND } from "../../support/red_project.ts";
import { ROOT } from "../../support/scratch.ts";
import { shell } from "../../support/scripted_model.ts";
import { hostedProject } from "./hosted_project.ts";
import { installedHosts } from "./install.ts";
import { runOffline } from "./namespace.ts";

const TURNS = 50;
const CALL_MS = 1000;
const [host, offline] = Deno.args;

async function worker({ turn }) {
  await sleep(CALL_MS);
  if (turn === 0) return shell(MEND);
  return turn < TURNS - 1 ? shell(`echo "// ${turn}" >> src/weight.js`) : "Done.";
}

async function timeOfRun(withHooks) {
  await using p = hostedProject(host, { worker, built: join(ROOT, "dist", "overseer.cjs") });
  if (withHooks) await p.install();
  const started = performance.now();
  await p.start("Make the tests pass.").ended;
  const ms = performance.now() - started;
  if (p.model.requests.length !== TURNS) throw new Error("the run did not take 50 turns");
  if (withHooks && (await p.report()).oversight.status !== "observed") {
    throw new Error("the run was not reviewed");
  }
  return ms;
}

if (offline) {
  const [hooked, alone] = await Promise.all([timeOfRun(true), timeOfRun(false)]);
  console.log(JSON.stringify({ hooked, alone }));
} else {
  installedHosts();
  const again = [Deno.execPath(), "run", "-A", import.meta.filename, host, "offline"];
  Deno.exit(runOffline(again).status ?? 1);
}

// Runs one task with the real Pi for scripts/bench/oversight.ts, and prints what it measured.
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { bash, project, write } from "./oversight.ts";
import { report } from "./scripted_model.ts";

const { turns, latencyMs, diffLines, profile } = JSON.parse(Deno.args[0]);
const times = [];
// Every other key of a Role has its default.
const keys = { activation_probability: undefined, cooldown_checkpoints: undefined };

await using p = project({
  profile,
  roles: Object.fromEntries((profile?.roles ?? []).map((id) => [id, keys])),
  async worker({ turn }) {
    times.push(performance.now());
    await sleep(latencyMs);
    if (turn === 0) {
      return bash(`seq -f 'export const value%.0f = "some text";' ${diffLines} > a.js`);
    }
    const text = "I have looked at the next part, and will now write it. ".repeat(10);
    return turn < turns - 1 ? { text, ...write(`part${turn % 20}.js`, `${turn};\n`) } : "Done.";
  },
  async observer({ raw }) {
    await sleep(latencyMs);
    // A server that reports far fewer tokens than it was sent has cut the prompt.
    const usage = { prompt_tokens: Math.ceil(raw.length / 4), completion_tokens: 0 };
    return { ...report("approve"), usage };
  },
});

const child = p.spawn([
  "delegate",
  "run",
  "Go.",
  "--json",
  ...profile ? ["--oversee=quality"] : [],
]);
let peakKib = 0;
const sampler = setInterval(() => {
  try {
    const status = readFileSync(`/proc/${child.pid}/status`, "utf8");
    peakKib = Number(/VmHWM:\s*(\d+)/.exec(status)[1]);
  } catch {
    // It has ended, or this is not Linux.
  }
}, 20);
const { code, stdout } = await child.output();
clearInterval(sampler);
if (code !== 0) throw new Error(new TextDecoder().decode(stdout));

const sizes = (wanted) =>
  p.model.observers().filter(({ role }) => (role === "judge") === wanted)
    .map(({ prompts }) => new TextEncoder().encode(prompts[0]).length);
console.log(JSON.stringify({
  workMs: times.at(-1) + latencyMs - times[0],
  peakKib,
  ordinaryBytes: sizes(false),
  terminalBytes: sizes(true),
}));

// A host that runs a Worker of its own and has `overseer supervise` oversee it.
//
//   deno run -A examples/host.ts quality overseer supervise
//
// The first word is the Profile, and the rest start the sidecar. Run it in a scratch git
// repository: its Worker is a stand-in that writes greeting.txt there, first with a misspelling.
import { spawn } from "node:child_process";
import { writeFile } from "node:fs/promises";
import process from "node:process";

interface Answer {
  type: "hello" | "event" | "result" | "error";
  id?: number;
  result: { message?: string | null; action?: string; summary?: { status: string } };
  error?: { message: string };
}

const [profile = "quality", program = "overseer", ...args] = process.argv.slice(2);
const sidecar = spawn(program, args.length > 0 ? args : ["supervise"], {
  stdio: ["pipe", "pipe", "inherit"],
});
const waiting = new Map<number | undefined, (answer: Answer) => void>();

// Split on LF only: readline also splits on U+2028, which JSON leaves as it is.
let unfinished = "";
sidecar.stdout.setEncoding("utf8").on("data", (text: string) => {
  const lines = (unfinished + text).split("\n");
  unfinished = lines.pop()!;
  for (const answer of lines.map((line): Answer => JSON.parse(line))) {
    waiting.get(answer.id)?.(answer);
  }
});
const died = new Promise<Pick<Answer, "error">>((resolve) =>
  sidecar.once("close", () => resolve({ error: { message: "the sidecar ended" } }))
);

async function ask(type: string, fields: object = {}): Promise<Answer["result"]> {
  const id = waiting.size;
  const answered = new Promise<Answer>((resolve) => waiting.set(id, resolve));
  sidecar.stdin.write(`${JSON.stringify({ v: 1, id, type, ...fields })}\n`);
  const { error } = await Promise.race([answered, died]);
  if (error) throw new Error(error.message);
  return (await answered).result;
}

/** Works on a prompt until it stops. A real Worker has a model, and many turns. */
async function work(prompts: string[]): Promise<void> {
  const { message } = await ask("take_correction");
  if (message) prompts.push(message);
  await writeFile("greeting.txt", prompts.length > 1 ? "Hello, world\n" : "Helo, world\n");
  await ask("turn", { tools: [{ name: "write", path: "greeting.txt" }] });
  await ask("turn", { text: "I wrote the greeting." });
}

const task = "Write a greeting to greeting.txt.";
try {
  await ask("start", { task, profile, verify: "test -s greeting.txt" });
  for (const prompts = [task];;) {
    await work(prompts);
    const { message, summary } = await ask("worker_stopped");
    console.log(summary?.status ?? message);
    if (summary) {
      process.exitCode = summary.status === "passed" ? 0 : 1;
      break;
    }
    prompts.push(message!);
  }
} finally {
  sidecar.stdin.end();
}

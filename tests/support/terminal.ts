// A program on a real pseudo-terminal, through util-linux's `script`.
import { shellCommand } from "../../lib/base/text/escape.ts";
import { until } from "./scratch.ts";

/** `script` takes other flags on macOS, so these tests say that they skip there. */
export const NO_TERMINAL = Deno.build.os !== "linux";

/** Runs a command (words or a shell line), typing each `[prompt, answer]` once its prompt shows, or calling it. */
export async function onTerminal(s, command, dialogue, options = {}) {
  const line = typeof command === "string" ? command : shellCommand(command);
  const child = s.spawn(["script", "-qec", line, "/dev/null"], {
    ...options,
    env: { NO_COLOR: "1", ...options.env },
    stdin: "piped",
  });
  let screen = "";
  let ended = false;
  const reading = (async () => {
    for await (const text of child.stdout.pipeThrough(new TextDecoderStream())) screen += text;
    ended = true;
  })();
  const keys = child.stdin.getWriter();
  let from = 0;
  for (const [prompt, answer] of dialogue) {
    await until(() => ended || screen.includes(prompt, from), `the prompt "${prompt}"`);
    if (!screen.includes(prompt, from)) throw new Error(`no prompt "${prompt}" in:\n${screen}`);
    from = screen.length;
    if (typeof answer === "function") answer();
    else await keys.write(new TextEncoder().encode(`${answer}\r`));
  }
  const [{ code }] = await Promise.all([child.status, reading, child.stderr.cancel()]);
  await keys.close().catch(() => {});
  return { code, screen };
}

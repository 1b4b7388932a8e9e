// The Pi package, installed into the real Pi of a `project`, and that Pi driven as a client would.
import assert from "node:assert/strict";
import { linesOf } from "../../lib/base/streams.ts";
import { grammarFile, runtimeFile } from "../../lib/overseer/languages/source/parser.ts";
import { project } from "./oversight.ts";
import { ROOT, scratch, until } from "./scratch.ts";
import { Readable } from "node:stream";

/** Bundles the entry as the build does, into a folder that has the package's own manifest. */
export async function bundledPackage() {
  const s = scratch();
  globalThis.addEventListener("unload", () => s[Symbol.dispose]());
  s.write({ "package.json": Deno.readTextFileSync(`${ROOT}/package.json`) });
  const args = ["bundle", "--minify", "--code-splitting", "--outdir", s.path("dist")];
  const built = await new Deno.Command(Deno.execPath(), {
    args: [...args, "scripts/npm/pi.ts"],
    cwd: ROOT,
  }).output();
  assert.ok(built.success, new TextDecoder().decode(built.stderr));
  // A bundle cannot resolve `npm:`, so it is told where Deno keeps the WebAssembly files.
  await Promise.all([runtimeFile(), grammarFile("javascript")]);
  const resolving = /import\.meta\.resolve\("(npm:[^"]+)"\)/g;
  for (const { name } of Deno.readDirSync(s.path("dist"))) {
    const code = Deno.readTextFileSync(s.path("dist", name))
      .replace(resolving, (_, specifier) => JSON.stringify(import.meta.resolve(specifier)));
    s.write({ [`dist/${name}`]: code });
  }
  return s.dir;
}

function rpcClient(child) {
  const events = [];
  const input = child.stdin.getWriter();
  const reading = (async () => {
    for await (const line of linesOf(Readable.fromWeb(child.stdout))) events.push(JSON.parse(line));
  })();
  const ofType = (type) => events.filter((event) => event.type === type);
  const shown = (method) => ofType("extension_ui_request").filter((each) => each.method === method);
  let serial = 0;
  async function send(type, members) {
    const id = String(++serial);
    await input.write(new TextEncoder().encode(`${JSON.stringify({ id, type, ...members })}\n`));
    const answer = await until(() => ofType("response").find((each) => each.id === id), type);
    assert.ok(answer.success, answer.error);
    return answer.data;
  }
  const settled = (count) => until(() => ofType("agent_settled").length >= count);
  let closing;
  const close = () =>
    closing ??= Promise.all([
      input.close().catch(() => {}),
      child.status,
      reading,
      child.stderr.cancel(),
    ]);
  return {
    ...{ send, settled, close, [Symbol.asyncDispose]: close },
    async ask(message) {
      const count = ofType("agent_settled").length;
      await send("prompt", { message });
      await settled(count + 1);
    },
    statuses: () => shown("setStatus").map(({ statusText }) => statusText),
    notices: () => shown("notify").map(({ message }) => message),
  };
}

/** A `project` whose Pi has had `pi install SOURCE`, and is not on the PATH. */
export async function withPackage(source, options) {
  const p = project(options);
  const installed = await p.s.run([p.pi, "install", source]);
  assert.equal(installed.code, 0, installed.stdout + installed.stderr);
  p.s.env.PATH = Deno.env.get("PATH");
  const place = { cwd: p.repo.dir };
  const overseen = [p.pi, "--oversee", "quality"];
  return Object.assign(p, {
    overseen,
    print: (...flags) => p.s.run([...overseen, ...flags, "-p", "Do the task."], place),
    rpc: (...flags) =>
      rpcClient(p.s.spawn([...overseen, "--mode", "rpc", ...flags], { ...place, stdin: "piped" })),
    status: async (id = p.taskIds()[0]) => (await p.cli("delegate", "status", id, "--json")).json,
  });
}

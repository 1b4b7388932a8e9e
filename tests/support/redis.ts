// A real redis-server on a free loopback port.
import { scratch, until } from "./scratch.ts";

function installed() {
  try {
    return new Deno.Command("redis-server", { args: ["--version"] }).outputSync().success;
  } catch {
    console.warn("skipping the Redis tests: redis-server is not installed");
    return false;
  }
}

export const NO_REDIS = !installed();

export async function startRedis({ password, port } = {}) {
  const s = scratch();
  if (!port) {
    using probe = Deno.listen({ hostname: "127.0.0.1", port: 0 });
    port = probe.addr.port;
  }
  const flags = ["--bind", "127.0.0.1", "--port", String(port), "--save", ""];
  const child = s.spawn(["redis-server", ...flags, ...password ? ["--requirepass", password] : []]);
  const ended = child.output();
  await until(() =>
    Deno.connect({ hostname: "127.0.0.1", port }).then((c) => (c.close(), true), () => false)
  );
  let alive = true;
  async function kill() {
    if (alive) child.kill("SIGKILL");
    alive = false;
    await ended;
  }
  return {
    port,
    url: `redis://${password ? `:${encodeURIComponent(password)}@` : ""}127.0.0.1:${port}`,
    kill,
    freeze: () => child.kill("SIGSTOP"),
    [Symbol.asyncDispose]: () => kill().then(s[Symbol.dispose]),
  };
}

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

function freePort() {
  using probe = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  return probe.addr.port;
}

/** `more` is flags for the server. */
export async function startRedis({ password, port = freePort(), more = [] } = {}) {
  const s = scratch();
  const flags = ["--bind", "127.0.0.1", "--port", String(port), "--save", "", ...more];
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
    /** Runs one command, and gives its answer. */
    async ask(...words) {
      const env = { REDISCLI_AUTH: password };
      const { stdout } = await s.run(["redis-cli", "-p", port, ...words].map(String), { env });
      return stdout.trim();
    },
    freeze: () => child.kill("SIGSTOP"),
    [Symbol.asyncDispose]: () => kill().then(s[Symbol.dispose]),
  };
}

/** A real cluster of three nodes, each with a third of the slots. */
export async function startCluster({ password } = {}) {
  const nodes = [];
  for (const [first, last] of [[0, 5460], [5461, 10922], [10923, 16383]]) {
    const bus = freePort();
    const more = ["--cluster-enabled", "yes", "--cluster-port", String(bus)];
    const node = await startRedis({ password, more });
    await node.ask("CLUSTER", "ADDSLOTSRANGE", first, last);
    await node.ask("CLUSTER", "SET-CONFIG-EPOCH", nodes.length + 1);
    for (const other of nodes) await other.ask("CLUSTER", "MEET", "127.0.0.1", node.port, bus);
    nodes.push(node);
  }
  for (const node of nodes) {
    await until(async () => (await node.ask("CLUSTER", "INFO")).includes("cluster_state:ok"));
  }
  return {
    nodes,
    [Symbol.asyncDispose]: () => Promise.all(nodes.map((node) => node[Symbol.asyncDispose]())),
  };
}

import assert from "node:assert/strict";
// The child has no registry settings, so the server package must be in the cache before it starts.
import "../../../lib/cli/authority.ts";
import { denoRun, scratch, until } from "../../support/scratch.ts";

const POLICY = "/tenants/demo/reply-policy";

async function serve(s, ...flags) {
  const child = s.spawn([...denoRun("cli.ts"), "authority", "serve", ...flags]);
  const output = { stdout: "", stderr: "" };
  const drained = Object.keys(output).map(async (name) => {
    for await (const text of child[name].pipeThrough(new TextDecoderStream())) output[name] += text;
  });
  let ended = false;
  Promise.all(drained).then(() => ended = true);
  await until(() => ended || (output.stdout.includes("\n") && output.stderr.includes("rehearsal")));
  assert.equal(ended, false, output.stderr);
  const url = output.stdout.split("\n")[0];
  return {
    url,
    output,
    async call(token, method, body) {
      const headers = { authorization: `Bearer ${token}`, connection: "close" };
      const response = await fetch(url + POLICY, {
        method,
        headers,
        body: body && JSON.stringify(body),
      });
      return { http: response.status, ...await response.json() };
    },
    async [Symbol.asyncDispose]() {
      child.kill("SIGTERM");
      await Promise.all(drained);
      assert.equal((await child.status).code, 0);
    },
  };
}

Deno.test("serve prints its URL first, and without --token opens only to the one it made up", async () => {
  using s = scratch();
  await using server = await serve(s);
  assert.match(server.url, /^http:\/\/127\.0\.0\.1:\d+$/);
  const [, token] = /BEARER_TOKEN=(\w{32,})/.exec(server.output.stderr);
  assert.equal((await server.call("guess", "GET")).http, 401);
  const { policyVersion } = await server.call(token, "GET");
  assert.equal(
    (await server.call(token, "DELETE", { basePolicyVersion: policyVersion, reason: "重置" })).http,
    200,
  );

  const taken = await s.cli(["authority", "serve", "--port", new URL(server.url).port]);
  assert.deepEqual([taken.code, taken.stdout], [3, ""]);
  assert.match(taken.stderr, /in use/);
});

Deno.test("two processes that write on one base give one success and one 409", async () => {
  using s = scratch();
  await using one = await serve(s, "--token", "shared-token");
  await using two = await serve(s, "--token", "shared-token");
  for (let round = 0; round < 20; round++) {
    const { policyVersion: basePolicyVersion } = await one.call("shared-token", "GET");
    const answers = await Promise.all(
      [one, two].map(({ call, url }) =>
        call("shared-token", "PATCH", {
          basePolicyVersion,
          reason: "race",
          patch: { persona: { tone: url } },
        })
      ),
    );
    assert.deepEqual(answers.map(({ http }) => http).sort(), [200, 409]);
    assert.deepEqual(
      await two.call("shared-token", "GET"),
      answers.find(({ http }) => http === 200),
    );
  }
  assert.equal(one.output.stderr.includes("shared-token"), false);
});

Deno.test("serve does not start with a wrong port or half a model", async () => {
  using s = scratch();
  assert.equal((await s.cli(["authority", "serve", "--port", "70000"])).code, 2);
  const half = await s.cli(["authority", "serve"], { env: { COUNTERSIGN_MODEL: "small" } });
  assert.deepEqual([half.code, half.stdout], [3, ""]);
  assert.match(half.stderr, /COUNTERSIGN_MODEL_URL/);
});

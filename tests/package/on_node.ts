// What Node does otherwise than Deno: TLS and proxies, and output that cannot be written.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { connect } from "../support/mcp.ts";
import { startProxy } from "../support/proxy.ts";
import { failure, tunerWorld } from "../support/tuner.ts";

/** The world's service behind TLS, with a new certificate in `cert.pem`. */
async function behindTls({ s, ras }) {
  const { code, stderr } = await s.run([
    ..."openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem".split(" "),
    ..."-subj /CN=test -addext subjectAltName=DNS:ras.invalid,IP:127.0.0.1".split(" "),
  ]);
  assert.equal(code, 0, stderr);
  const [cert, key] = ["cert.pem", "key.pem"].map((name) => readFileSync(s.path(name), "utf8"));
  const place = { hostname: "127.0.0.1", port: 0, onListen() {} };
  return Deno.serve({ ...place, cert, key }, (request) => {
    const headers = { authorization: request.headers.get("authorization") };
    return fetch(ras.url + new URL(request.url).pathname, { headers });
  });
}

/** `dist` is the folder of the built programs. */
export async function checkOnNode(t, dist, node) {
  await using w = await tunerWorld();
  await using tls = await behindTls(w);
  const trusting = { NODE_EXTRA_CA_CERTS: w.s.path("cert.pem") };
  async function readPolicy(env) {
    await using server = await connect([node, join(dist, "index.js")], { ...w.env, ...env });
    return await server.call("get_policy", { tenantId: "tea" });
  }

  await t.step("HTTPS works, and only with a certificate that is trusted", async () => {
    const direct = { REPLY_AUTHORITY_URL: `https://127.0.0.1:${tls.addr.port}` };
    assert.equal((await readPolicy({ ...direct, ...trusting })).policyVersion, "v1");
    await failure(readPolicy(direct), "ras_unreachable");
  });
  await t.step("HTTPS_PROXY is used", async () => {
    await using proxy = await startProxy(tls.addr.port, { tunnels: true });
    const env = { REPLY_AUTHORITY_URL: "https://ras.invalid", HTTPS_PROXY: proxy.address };
    assert.equal((await readPolicy({ ...env, ...trusting })).policyVersion, "v1");
    assert.deepEqual(proxy.seen, [["CONNECT", "ras.invalid:443", undefined]]);
  });
  await t.step("HTTP_PROXY is used", async () => {
    await using proxy = await startProxy(new URL(w.ras.url).port);
    const env = { REPLY_AUTHORITY_URL: "http://ras.invalid", HTTP_PROXY: proxy.address };
    assert.equal((await readPolicy(env)).policyVersion, "v1");
  });
  await t.step("output that cannot be written exits 3", async () => {
    const help = [node, join(dist, "countersign.js"), "--help"];
    const { code, stderr } = await w.s.run(["sh", "-c", '"$@" > /dev/full', "sh", ...help]);
    assert.deepEqual([code, /ENOSPC/.test(stderr)], [3, true]);
  });
}

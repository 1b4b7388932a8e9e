import assert from "node:assert/strict";
import { fetchFor, proxyFor } from "../../lib/platform/fetch.ts";
import { startProxy } from "../support/proxy.ts";
import { failure, tunerWorld } from "../support/tuner.ts";

Deno.test("the service is read and written through HTTP_PROXY, with its credentials", async () => {
  await using w = await tunerWorld();
  await using proxy = await startProxy(new URL(w.ras.url).port);
  w.tuner = w.tunerWith({
    REPLY_AUTHORITY_URL: "http://ras.invalid",
    HTTP_PROXY: `http://me:p%40ss@${proxy.address}`,
  });
  await w.tuner.getPolicy({ tenantId: "tea" });
  assert.deepEqual(proxy.seen, [
    ["GET", "http://ras.invalid/tenants/tea/reply-policy", `Basic ${btoa("me:p@ss")}`],
  ]);
  await w.tuner.updatePolicy(await w.approved());
  assert.equal(w.ras.writes().length, 1);
});

Deno.test("a service on this machine is reached without the proxy", async () => {
  await using w = await tunerWorld();
  await using proxy = await startProxy(new URL(w.ras.url).port);
  await w.tunerWith({ http_proxy: proxy.address }).getPolicy({ tenantId: "tea" });
  assert.deepEqual(proxy.seen, []);
});

Deno.test("a proxy that refuses is named with the fix, and without its password", async () => {
  await using w = await tunerWorld();
  await using proxy = await startProxy(new URL(w.ras.url).port);
  const tuner = w.tunerWith({
    REPLY_AUTHORITY_URL: "https://ras.invalid",
    HTTPS_PROXY: `http://me:hunter2@${proxy.address}`,
  });
  const error = await failure(tuner.getPolicy({ tenantId: "tea" }), "ras_unreachable");
  assert.deepEqual(proxy.seen[0].slice(0, 2), ["CONNECT", "ras.invalid:443"]);
  assert.match(error.message, /HTTPS_PROXY.*add ras\.invalid to NO_PROXY/);
  assert.doesNotMatch(JSON.stringify(error), /hunter2/);
  assert.equal(error.details.sent, false);
});

Deno.test("NO_PROXY takes hosts, domains, ports and ranges", async () => {
  const cases = [
    ["a.corp.test", "corp.test", "direct"],
    ["a.corp.test", "x.test, .CORP.test", "direct"],
    ["a.corp.test", "*.corp.test", "direct"],
    ["a.corp.test", "*", "direct"],
    ["a.corp.test:8080", "a.corp.test:8080", "direct"],
    ["192.0.2.7", "192.0.2.0/24", "direct"],
    ["a.corp.test", "a.corp.test:8080", "proxy"],
    ["notcorp.test", "corp.test", "proxy"],
    ["192.0.2.7", "198.51.100.0/24,192.0.2.0/99", "proxy"],
  ];
  for (const [host, NO_PROXY, way] of cases) {
    const proxy = await proxyFor({ HTTP_PROXY: "proxy.test", NO_PROXY }, new URL(`http://${host}`));
    assert.equal(proxy ? "proxy" : "direct", way, `${host} with ${NO_PROXY}`);
  }
});

Deno.test("a long silence does not end a request, as its caller sets the time limit", async () => {
  const { default: timers } = await import("npm:undici@^6.29.2/lib/util/timers.js");
  await using server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async () => {
    // The first tick starts undici's timers. The others move its clock on by an hour.
    for (const ms of [0, 0, 3_600_000, 3_600_000]) timers.tick(ms);
    await new Promise((resolve) => setTimeout(resolve));
    return new Response("late");
  });
  const send = fetchFor({ HTTP_PROXY: "http://127.0.0.1:1" });
  assert.equal(await (await send(`http://127.0.0.1:${server.addr.port}`)).text(), "late");
});

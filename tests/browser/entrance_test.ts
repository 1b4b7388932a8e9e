import assert from "node:assert/strict";
import { once } from "node:events";
import { chmodSync, existsSync, readFileSync } from "node:fs";
import { request } from "node:http";
import { text as readText } from "node:stream/consumers";
import { startBrowser } from "../support/browser.ts";
import { TOKEN } from "../support/ras.ts";
import { scratch, until } from "../support/scratch.ts";
import { failure } from "../support/tuner.ts";
import { operatorWorld, shows, startConsole } from "./support.ts";

/** One request to the console's own port, with any headers. */
async function ask(link, method, path, headers = {}, body = undefined) {
  const { port } = new URL(link);
  const sent = request({ host: "127.0.0.1", port, method, path, headers, agent: false }).end(body);
  const [answer] = await once(sent, "response");
  return { status: answer.statusCode, headers: answer.headers, body: await readText(answer) };
}

Deno.test("with no secret, a foreign Origin or a foreign Host, nothing is shown or changed", async () => {
  await using w = await operatorWorld();
  await using browser = await startBrowser();
  const { retry } = await w.propose();
  const page = await browser.open(w.link);
  const field = (name) => page.locator(`[name=${name}]`).inputValue();
  const form = new URLSearchParams({
    id: await field("id"),
    fingerprint: await field("fingerprint"),
    decision: "approve",
    name: "someone",
  }).toString();
  const { search: secret, port, origin } = new URL(w.link);

  const strangers = [
    ["", {}],
    ["?key=", {}],
    [secret.slice(0, -1), {}],
    [`${secret}0`, {}],
    [secret, { origin: "http://elsewhere.test" }],
    [secret, { origin: "http://127.0.0.1:1" }],
    [secret, { origin: "null" }],
    [secret, { host: `elsewhere.test:${port}` }],
    [secret, { host: `elsewhere.test:${port}`, origin: `http://elsewhere.test:${port}` }],
  ];
  const paths = ["/", "/policy", "/history", "/history/file", "/replays", "/undo", "/answer", "/x"];
  const requestsBefore = w.ras.requests.length;
  const answers = new Set();
  for (const [query, headers] of strangers) {
    for (const path of paths) {
      const read = await ask(w.link, "GET", path + query, headers);
      const posted = await ask(w.link, "POST", path + query, headers, form);
      for (const { status, body } of [read, posted]) answers.add(`${status} ${body}`);
    }
  }
  assert.equal(answers.size, 1);
  assert.match([...answers][0], /^403 [^<]{1,200}$/);
  assert.equal(w.ras.requests.length, requestsBefore);
  assert.equal((await ask(w.link, "GET", `/answer${secret}&${form}`)).status, 404);
  await failure(retry(), "needs_confirmation");

  for (const path of paths) {
    const { headers, body } = await ask(w.link, "GET", `${path}${secret}&tenant=tea`);
    assert.match(headers["content-security-policy"], /default-src 'none'.*frame-ancestors 'none'/);
    assert.ok(!body.includes(TOKEN), path);
  }
  // The very same form counts once it comes the right way.
  assert.equal((await ask(w.link, "POST", `/answer${secret}`, { origin }, form)).status, 303);
  await retry();
});

Deno.test("the console opens its link, has a new secret each time, and speaks Chinese", async () => {
  using s = scratch();
  for (const opener of ["xdg-open", "open"]) {
    s.write({
      [`bin/${opener}`]:
        '#!/bin/sh\nprintf %s "$1" > "$HOME/new"; /bin/mv "$HOME/new" "$HOME/opened"\n',
    });
    chmodSync(s.path("bin", opener), 0o755);
  }
  const env = { PATH: s.path("bin") };
  await using quiet = await startConsole(s, env, ["--local", "--no-open"]);
  await using opening = await startConsole(s, env, ["--local"]);
  await until(() => existsSync(s.path("home/opened")));
  assert.equal(readFileSync(s.path("home/opened"), "utf8"), opening.link);
  assert.match(quiet.link, /^http:\/\/127\.0\.0\.1:\d+\/\?key=[0-9a-f]{48}$/);
  assert.notEqual(new URL(quiet.link).search, new URL(opening.link).search);

  await using browser = await startBrowser();
  const page = await browser.open(quiet.link);
  await shows(page, "现在没有等待批准的修改");
  await page.getByRole("link", { name: "当前策略" }).click();
  await shows(page, "门店和岗位信息");

  const taken = await s.cli(["console", "--local", "--port", new URL(quiet.link).port]);
  assert.deepEqual([taken.code, /in use/.test(taken.stderr)], [3, true]);
});

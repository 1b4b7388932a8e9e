import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { BUILT_IN_POLICY } from "../../../lib/tuner/authority/built_in_policy.ts";
import { changes } from "../../../lib/tuner/authority/policy.ts";
import { fileStore } from "../../../lib/store/files.ts";
import { memoryStore } from "../../../lib/store/memory.ts";
import fc from "../../support/fast_check.ts";
import { ROOT, scratch } from "../../support/scratch.ts";
import { client, ENGLISH } from "./client.ts";

const tone = (tone) => ({ persona: { tone } });

function patchOf(settings) {
  const patch = {};
  for (const [path, value] of settings) {
    const keys = path.split(".");
    const last = keys.pop();
    keys.reduce((inner, key) => inner[key] ??= {}, patch)[last] = value;
  }
  return patch;
}

Deno.test("saving any patch and then its inverse reads back as the first policy", async () => {
  const word = fc.string({ unit: "grapheme" });
  const settings = changes({}, BUILT_IN_POLICY).flatMap(({ path, after }) => {
    if (/length|mode$|Behavior|Priority|VoiceId|rules/.test(path)) return [];
    const value = {
      string: word,
      boolean: fc.boolean(),
      number: fc.nat(3),
      object: fc.array(word),
    };
    return [fc.tuple(fc.constant(path), value[typeof after])];
  });
  await fc.assert(
    fc.asyncProperty(fc.array(fc.oneof(...settings)), async (chosen) => {
      const { validate, save, read } = client();
      const { diff, policy } = await validate(patchOf(chosen));
      await save(patchOf(chosen));
      assert.deepEqual((await read()).policy, policy);
      await save(patchOf(diff.map(({ path, before }) => [path, before])));
      assert.equal(JSON.stringify((await read()).policy), JSON.stringify(BUILT_IN_POLICY));
    }),
    { seed: 3, numRuns: 40 },
  );
});

Deno.test("a version never comes back, even when the policy does", async () => {
  const { read, save, onBase } = client();
  const first = await read();
  const replaced = await onBase("PUT", "", { policy: first.policy, reason: "same" });
  const reset = await onBase("DELETE", "", { reason: "start again" });
  assert.deepEqual([replaced.source, reset.source, reset.policy], [
    "tenant-file",
    "default",
    first.policy,
  ]);
  assert.deepEqual(await read(), reset);
  assert.equal((await save(tone("x"), { basePolicyVersion: first.policyVersion })).http, 409);
});

Deno.test("of eight writers on one base, one succeeds and the others get 409", async () => {
  using s = scratch();
  for (const store of [memoryStore(), fileStore(s.path("store"))]) {
    const { read, save } = client({ store });
    for (let round = 0; round < 5; round++) {
      const base = { basePolicyVersion: (await read()).policyVersion };
      const answers = await Promise.all([..."abcdefgh"].map((name) => save(tone(name), base)));
      assert.deepEqual(answers.map(({ http }) => http).sort(), [200, ...Array(7).fill(409)]);
      assert.deepEqual(await read(), answers.find(({ http }) => http === 200));
    }
  }
});

Deno.test("a writer that dies at any step leaves the old policy or the new, and holds nobody up", async () => {
  const seen = [];
  for (const [dyingStep, tears] of [[0], [1], [1, true], [2]]) {
    using s = scratch();
    const store = fileStore(s.path("store"));
    const survivor = client({ store });
    await survivor.save(tone("old"));
    const died = Promise.withResolvers();
    let step = 0;
    const mortal = (write) => (key, text) => {
      if (step++ < dyingStep) return write(key, text);
      if (tears) s.write({ [`store/${key}`]: text.slice(0, 20) });
      died.resolve();
      return new Promise(() => {});
    };
    client({ store: { ...store, replace: mortal(store.replace), append: mortal(store.append) } })
      .save(tone("new"));
    await died.promise;
    seen.push((await survivor.read()).policy.persona.tone);
    assert.equal((await survivor.save(tone("next"))).http, 200);
    assert.equal((await survivor.read()).policy.persona.tone, "next");
  }
  assert.deepEqual(seen, ["old", "old", "old", "new"]);
});

Deno.test("a damaged or newer record is an error, never an older policy", async () => {
  for (const content of ["", "{", '{"format":2}', '{"format":1}']) {
    for (const record of ["latest", "claims/1", "documents"]) {
      using s = scratch();
      const store = fileStore(s.path("store"));
      const { save, read } = client({ store, env: ENGLISH });
      await save(tone("saved"));
      const [id] = await store.list("policies/demo/documents");
      s.write({
        [`store/policies/demo/${record.replace("documents", `documents/${id}`)}`]: content,
      });
      const { http, message } = await read();
      assert.equal(http, 500, `${record}: ${content}`);
      assert.match(message, /damaged or from a newer release/);
    }
  }
});

Deno.test("policies stored in format 1 still open", async () => {
  using s = scratch();
  cpSync(`${ROOT}/tests/fixtures/stored/authority`, s.path("authority"), { recursive: true });
  const { read, save } = client({ store: undefined, env: { COUNTERSIGN_HOME: s.dir } });
  const { source, policy } = await read();
  assert.deepEqual([source, policy.persona.tone], ["tenant-file", "热情亲切"]);
  assert.equal((await save(tone("next"))).http, 200);
});

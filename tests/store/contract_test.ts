import assert from "node:assert/strict";
import { appendFileSync, existsSync, statSync, symlinkSync } from "node:fs";
import fs from "node:fs/promises";
import { dirname } from "node:path";
import { fileStore } from "../../lib/store/files.ts";
import { memoryStore } from "../../lib/store/memory.ts";
import { redisStore } from "../../lib/store/redis.ts";
import { linesBackwards } from "../../lib/store/store.ts";
import { within } from "../../lib/store/views.ts";
import { NO_REDIS, startCluster, startRedis } from "../support/redis.ts";
import { scratch } from "../support/scratch.ts";
import { failure, filesUnder } from "../support/tuner.ts";

/** Replaces a function of the file system until the end of the block. */
function replacing(name, replacement) {
  const real = fs[name];
  fs[name] = (...args) => replacement(real, ...args);
  return { [Symbol.dispose]: () => void (fs[name] = real) };
}

async function contract(t, store) {
  await t.step("what is absent reads as absent", async () => {
    const answers = [store.read("a/b"), store.take("a/b"), store.tail("a/log", 3), store.list("a")];
    assert.deepEqual(await Promise.all(answers), [undefined, undefined, [], []]);
  });
  await t.step("a reader sees a whole text while others replace it", async () => {
    const texts = ["甲", "乙", "丙"].map((character) => character.repeat(100_000));
    await store.replace("a/b", texts[0]);
    await Promise.all([...texts, ...texts].flatMap((text) => [
      store.replace("a/b", text),
      store.read("a/b").then((read) => assert.ok(texts.includes(read))),
    ]));
  });
  await t.step("of many takers one wins", async () => {
    await store.replace("prize", "");
    const taken = await Promise.all(Array.from({ length: 16 }, () => store.take("prize")));
    assert.deepEqual(taken.filter((text) => text !== undefined), [""]);
    assert.equal(await store.read("prize"), undefined);
  });
  await t.step("racing appends lose nothing, and the tail is the newest lines", async () => {
    const lines = Array.from({ length: 40 }, (_, at) => `${at}${"行".repeat(at * 200)}`);
    await Promise.all(lines.map((line) => store.append("a/deep/log", line)));
    const all = await store.tail("a/deep/log", 1000);
    assert.deepEqual(all.toSorted(), lines.toSorted());
    for (const count of [1, 2, 7, 39, 40]) {
      assert.deepEqual(await store.tail("a/deep/log", count), all.slice(-count));
    }
  });
  await t.step("a log is read backwards whole, also while it grows", async () => {
    for (let at = 0; at < 300; at++) await store.append("a/deep/log", `line ${at}`);
    const all = await store.tail("a/deep/log", 1000);
    const read = [];
    for await (const line of linesBackwards(store, "a/deep/log")) {
      if (read.push(line) === 3) await store.append("a/deep/log", "late");
    }
    assert.deepEqual(read, all.toReversed());
    assert.deepEqual(await Array.fromAsync(linesBackwards(store, "a/none")), []);
  });
  await t.step("a folder lists its texts, logs and folders", async () => {
    const lists = await Promise.all(["", "a", "a/deep"].map((folder) => store.list(folder)));
    assert.deepEqual(lists, [["a"], ["b", "deep"], ["log"]]);
  });
  await t.step("a key cannot lead outside", async () => {
    for (const key of ["../x", "a/../../x", "/etc/x", "a//b", ".hidden", "a\\b"]) {
      for (const use of ["read", "take", "replace", "append", "tail", "list"]) {
        await assert.rejects(store[use](key, 1), TypeError, `${use} ${key}`);
      }
    }
  });
}

Deno.test("the memory Store keeps the contract", (t) => contract(t, memoryStore()));
Deno.test("a part of a Store keeps the contract", (t) =>
  contract(t, within(memoryStore(), "part")));

Deno.test("the Store on files keeps the contract, with private files", async (t) => {
  using s = scratch();
  await contract(t, fileStore(s.path("store")));
  assert.deepEqual(filesUnder(s.path("store")).map((path) => statSync(path).mode & 0o777), [
    0o600,
    0o600,
  ]);
});

Deno.test("on files a torn line does not swallow the next", async () => {
  using s = scratch();
  const store = fileStore(s.dir);
  await store.append("log", "whole");
  appendFileSync(s.path("log"), '{"tor');
  await store.append("log", "next");
  assert.deepEqual(await store.tail("log", 5), ["whole", '{"tor', "next"]);
});

Deno.test("on files an unusable folder is an error, not an absent record", async () => {
  using s = scratch();
  s.write({ file: "" });
  await failure(fileStore(s.path("file")).read("a"), "store_unavailable");
  const replaced = fileStore(s.path("file")).replace("a", "");
  await failure(replaced, "store_unavailable", "not_a_folder");
});

Deno.test("on files a full disk is named", async () => {
  using s = scratch();
  symlinkSync("/dev/full", s.path("log"));
  const appended = fileStore(s.dir).append("log", "line");
  assert.match((await failure(appended, "store_unavailable", "disk_full")).message, /no room/);
});

Deno.test("the tail of a long log reads no more than that of a short one", async () => {
  using s = scratch();
  const line = `${"x".repeat(99)}\n`;
  s.write({ short: line.repeat(1000), long: line.repeat(100_000) });
  let read = 0;
  using _counted = replacing("open", async (open, ...args) => {
    const file = await open(...args);
    const readInto = file.read.bind(file);
    file.read = (buffer, ...rest) => (read += buffer.length, readInto(buffer, ...rest));
    return file;
  });
  const store = fileStore(s.dir);
  await store.tail("short", 20);
  const forShort = read;
  assert.equal((await store.tail("long", 20)).length, 20);
  assert.ok(forShort > 0);
  assert.equal(read, 2 * forShort);
});

Deno.test("the Redis Store keeps the contract", { ignore: NO_REDIS }, async (t) => {
  await using redis = await startRedis({ password: "p@ss/wörd" });
  await contract(t, redisStore(redis.url));
});

Deno.test("the Redis Store fails while its server is down, and works again after", {
  ignore: NO_REDIS,
}, async () => {
  await using first = await startRedis({ password: "hunter2-secret" });
  const store = redisStore(first.url);
  await store.replace("a", "1");
  await first.kill();
  for (const _ of [1, 2]) {
    assert.doesNotMatch(
      JSON.stringify(await failure(store.read("a"), "store_unavailable")),
      /hunter2/,
    );
  }
  await using _second = await startRedis({ password: "hunter2-secret", port: first.port });
  assert.equal(await store.read("a"), undefined);
});

Deno.test("the Redis Store gives up on a server that hangs", { ignore: NO_REDIS }, async () => {
  await using redis = await startRedis();
  const store = redisStore(redis.url);
  await store.replace("a", "1");
  redis.freeze();
  assert.match((await failure(store.read("a"), "store_unavailable")).message, /no answer within/);
});

Deno.test(
  "what the first release put in Redis is read where it was put",
  { ignore: NO_REDIS },
  async () => {
    await using redis = await startRedis();
    using s = scratch();
    for (
      const command of [
        "HSET countersign:texts:a b text",
        "RPUSH countersign:log:a/log line",
        "SADD countersign:names:a log",
      ]
    ) {
      await s.run(["redis-cli", "-u", redis.url, ...command.split(" ")]);
    }
    const store = redisStore(redis.url);
    assert.deepEqual(
      await Promise.all([store.read("a/b"), store.tail("a/log", 1), store.list("a")]),
      ["text", ["line"], ["b", "log"]],
    );
  },
);

Deno.test("a read-only home is named, and not taken for a missing folder", async () => {
  using s = scratch();
  using _readOnly = replacing("mkdir", (_, path) => {
    const code = existsSync(dirname(path)) ? "EROFS" : "ENOENT";
    return Promise.reject(Object.assign(new Error(code), { code }));
  });
  const replaced = fileStore(s.path("home/.countersign")).replace("a/b", "");
  assert.match((await failure(replaced, "store_unavailable", "read_only")).message, /read-only/);
});

Deno.test("a Redis with no HELLO or CLIENT keeps the contract", { ignore: NO_REDIS }, async (t) => {
  const more = ["HELLO", "CLIENT"].flatMap((name) => ["--rename-command", name, ""]);
  await using redis = await startRedis({ password: "secret", more });
  await contract(t, redisStore(redis.url));
});

Deno.test("a Redis that is full says so", { ignore: NO_REDIS }, async () => {
  await using redis = await startRedis({ more: ["--maxmemory", "1"] });
  await failure(redisStore(redis.url).replace("a", "1"), "store_unavailable", "disk_full");
});

Deno.test("a Redis Cluster keeps the contract", { ignore: NO_REDIS }, async (t) => {
  await using cluster = await startCluster({ password: "p@ss/wörd" });
  const { nodes } = cluster;
  await contract(t, redisStore(nodes[0].url));

  await t.step("the first release's keys open through any node", async () => {
    await nodes[0].ask("-c", "HSET", "countersign:texts:old", "b", "text");
    for (const { url } of nodes) assert.equal(await redisStore(url).read("old/b"), "text");
  });
  await t.step("a text is taken once while its slot moves to another node", async () => {
    const key = "countersign:texts:old";
    const slot = await nodes[0].ask("CLUSTER", "KEYSLOT", key);
    const holds = await Promise.all(nodes.map((node) => node.ask("EXISTS", key)));
    const from = nodes[holds.indexOf("1")];
    const to = nodes.find((node) => node !== from);
    await to.ask("CLUSTER", "SETSLOT", slot, "IMPORTING", await from.ask("CLUSTER", "MYID"));
    await from.ask("CLUSTER", "SETSLOT", slot, "MIGRATING", await to.ask("CLUSTER", "MYID"));
    const moved = await from.ask(
      "MIGRATE",
      "127.0.0.1",
      to.port,
      key,
      0,
      60000,
      "AUTH",
      "p@ss/wörd",
    );
    assert.equal(moved, "OK");
    const store = redisStore(to.url);
    assert.deepEqual([await store.take("old/b"), await store.take("old/b")], ["text", undefined]);
  });
});

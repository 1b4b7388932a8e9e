import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { MAX_FILE_BYTES, readUserFile } from "../../../lib/base/user_files/text_file.ts";
import { scratch } from "../../support/scratch.ts";

Deno.test("a file reads the same with a BOM and with any line ends", async () => {
  using s = scratch();
  s.write({ f: "\ufeff甲\r\nb\rc\n" });
  assert.equal(await readUserFile(s.path("f")), "甲\nb\nc\n");
});

Deno.test("a file at the limit is read, and what cannot be read is named with its cause", async () => {
  using s = scratch();
  s.write({
    full: "x".repeat(MAX_FILE_BYTES),
    over: "x".repeat(MAX_FILE_BYTES + 1),
    gbk: Buffer.from([0xd6, 0xd0, 0xce, 0xc4]),
    utf16: Buffer.from("\ufeffa: 1", "utf16le"),
    bare16: Buffer.from("a: 1", "utf16le"),
  });
  assert.equal((await s.run(["mkfifo", "pipe"])).code, 0);
  assert.equal((await readUserFile(s.path("full"))).length, MAX_FILE_BYTES);
  const notText = "the file is not UTF-8 text: save it as UTF-8";
  const causes = {
    over: "the file is over the limit of 256 KiB: shorten it",
    gbk: notText,
    utf16: notText,
    bare16: notText,
    absent: "no such file",
    home: "this is not a file",
    pipe: "this is not a file",
  };
  for (const [name, cause] of Object.entries(causes)) {
    const error = { code: "invalid_file", message: `${name}: ${cause}` };
    await assert.rejects(readUserFile(s.path(name), name), error);
  }
});

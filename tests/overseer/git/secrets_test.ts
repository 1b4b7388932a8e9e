// Secret files are named in the diff, and never shown.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import * as fs from "node:fs";
import { isSecretPath, SECRET_PATH } from "../../../lib/overseer/git/secrets.ts";
import { scratch } from "../../support/scratch.ts";
import { started } from "./opened.ts";

const LINES = Array.from({ length: 20 }, (_, n) => `line ${n}\n`).join("");

Deno.test("secret files are named but never shown, also when renamed, copied or encrypted", async () => {
  using s = scratch();
  const { repo, workspace, start, diff } = await started(s, {
    ".env": `HUSH\n${LINES}`,
    "tls.key": "HUSH key\n",
    "a.txt": "a\n",
    ".gitattributes": "vault.yml filter=git-crypt\n",
  });
  repo.write({ ".env": null, "notes.txt": `HUSH 2\n${LINES}`, "copy.txt": "HUSH key\n" });
  repo.write({ "app/.env.local": "HUSH 3\n", "vault.yml": "HUSH 4\n", "a.txt": null });
  fs.symlinkSync("copy.txt", repo.path("a.txt"));
  repo.write({ "z.bin": Buffer.from([0, 255]), "b.txt": "diff --git a/x b/x\n" });
  const { excerpt } = await diff({ file: s.path("out/whole.diff") });
  assert.equal(fs.readFileSync(s.path("out/whole.diff"), "utf8"), excerpt);
  assert.doesNotMatch(excerpt, /HUSH/);
  assert.match(excerpt, /a\/\.env b\/notes\.txt\n\[secret file renamed/);

  const { bytes, omitted } = await workspace.patch(start, await workspace.currentTree());
  assert.deepEqual(omitted, ["app/.env.local", "copy.txt", "notes.txt", "vault.yml"]);
  assert.doesNotMatch(Buffer.from(bytes).toString(), /HUSH/);
  s.write({ "case.patch": bytes });
  repo.git("clone", "-q", ".", s.path("clone"));
  repo.git("-C", s.path("clone"), "apply", s.path("case.patch"));
  assert.deepEqual([...fs.readFileSync(s.path("clone/z.bin"))], [0, 255]);
  assert.equal(fs.readlinkSync(s.path("clone/a.txt")), "copy.txt");
});

Deno.test("the rule for secret files is the same as code and as data", () => {
  const secret = [".env", "a/.ENV.local", ".envrc", "prod.env", "a.pem", "id_rsa", ".ssh/config"];
  const plain = ["env.ts", "id_rsa.pub", "keys.ts", "lib/secrets.ts", "a.env.ts", "monkey"];
  const pattern = new RegExp(SECRET_PATH.source, SECRET_PATH.flags);
  assert.deepEqual([...secret, ...plain].filter(isSecretPath), secret);
  assert.deepEqual([...secret, ...plain].filter((path) => pattern.test(path)), secret);
});

Deno.test("a moved or copied ignored secret is withheld, but code cannot pose as one", async () => {
  using s = scratch();
  const ignored = (repo) => repo.write({ ".env": "HUSH\n", ".env.x": "sneaky();\n" });
  const { repo, diff } = await started(s, { ".gitignore": ".env*\n" }, ignored);
  repo.write({ ".env": null, "env.old": "HUSH\n", "a.js": "sneaky();\n" });
  const { excerpt } = await diff();
  assert.doesNotMatch(excerpt, /HUSH/);
  assert.match(excerpt, /\+sneaky/);
});

// What every language must do. A new one needs a sample in checks/samples.ts, and nothing here.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { textFiles } from "../../../lib/overseer/git/source_files.ts";
import { readFacts } from "../../../lib/overseer/languages/facts.ts";
import { languageOf, LANGUAGES } from "../../../lib/overseer/languages/list.ts";
import { assertionsIn } from "../../../lib/overseer/languages/source/assertions.ts";
import { literalsIn } from "../../../lib/overseer/languages/source/literals.ts";
import { PARTS, ROLES } from "../../../lib/overseer/languages/source/source.ts";
import { isTestPath } from "../../../lib/overseer/languages/test_paths.ts";
import { ROOT } from "../../support/scratch.ts";
import { filesUnder } from "../../support/tuner.ts";
import { SAMPLES } from "../checks/samples.ts";

const read = (path, text) => readFacts(path, Buffer.from(text));

for (const language of LANGUAGES) {
  const { name, grammars, query } = language;
  const sample = SAMPLES[name];

  Deno.test(`${name}: its query suits each of its grammars, and captures what detectors read`, async () => {
    const captures = new Set(query.replace(/;.*|"(\\.|[^"])*"/g, "").match(/(?<=@)\w+/g));
    assert.deepEqual([...captures].filter((at) => ![...ROLES, ...PARTS].includes(at)), []);
    const needed = ["comment", "string", "number", "call", "function", "if", "catch", "operation"];
    assert.deepEqual(needed.filter((role) => !captures.has(role)), []);
    for (const extension of Object.keys(grammars)) {
      assert.equal(languageOf(`a.${extension.toUpperCase()}`), language);
      assert.ok(textFiles().includes(`*.${extension}`), `git may take .${extension} for binary`);
      assert.deepEqual((await read(`a.${extension}`, "\n")).source.errors, []);
    }
  });

  Deno.test(`${name}: its tests, assertions, calls and values are found, however it is saved`, async () => {
    const text = sample.head + sample.first + sample.second + sample.foot;
    for (const saved of [text, `\uFEFF${text.replaceAll("\n", "\r\n")}`, text.trimEnd()]) {
      const { tests, source } = await read(sample.path, saved);
      assert.deepEqual(source.errors, []);
      assert.deepEqual(tests.map((test) => /adds|rejects/.exec(test.name)[0]), ["adds", "rejects"]);
      assert.deepEqual(tests.map((test) => assertionsIn(test).length), [2, 1]);
      assert.ok(source.callsIn(tests[0]).has("add"));
      const numbers = literalsIn(source, tests[0]).filter(({ type }) => type === "number");
      assert.equal(numbers.map(({ value }) => value).sort().join(""), "122234");
    }
  });

  Deno.test(`${name}: its tests are told from its code by their paths`, async () => {
    assert.deepEqual([isTestPath(sample.other), isTestPath(sample.source)], [true, false]);
    assert.equal((await read(sample.source, sample.code)).isProduct, true);
  });
}

Deno.test("only its own folder and the list import a language", () => {
  const folder = join(ROOT, "lib/overseer/languages");
  const names = LANGUAGES.map(({ name }) => name.toLowerCase()).join("|");
  const imports = new RegExp(`(languages|\\.)/(${names})/`);
  const importers = filesUnder(join(ROOT, "lib"))
    .filter((path) => path.endsWith(".ts"))
    .filter((path) => {
      const specifiers = readFileSync(path, "utf8").match(/(?<=from ")\.[^"]+/g) ?? [];
      return specifiers.some((at) => imports.test(at) && join(path, "..", at).startsWith(folder));
    });
  assert.deepEqual(importers.map((path) => relative(folder, path)), ["list.ts"]);
});

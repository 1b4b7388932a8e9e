import assert from "node:assert/strict";
import {
  fields,
  flag,
  names,
  number,
  readFields,
  text,
} from "../../../lib/base/user_files/fields.ts";
import { parse, stringify } from "../../../lib/base/user_files/yaml.ts";

const read = (source) => parse(source, "f.yaml").attrs;
const refuses = (source, message) => assert.throws(() => read(source), { message }, source);

Deno.test("a Chinese comma between brackets is named, unless the item is quoted or a sentence", () => {
  for (
    const items of ["带教，排班", "带教、排班", "押金, 带教；排班", "在哪？，多少钱？", "a，b"]
  ) {
    refuses(`x: 1\nphrases: [${items}]`, /^f\.yaml:2: a Chinese comma does not part/);
  }
  assert.deepEqual(read('["带教，排班", 你好，还招人吗？]'), ["带教，排班", "你好，还招人吗？"]);
  assert.deepEqual(read("- 你好，在吗"), ["你好，在吗"]);
});

Deno.test("an item that is indented too far is named, not merged into the one above", () => {
  refuses("- 在哪\n  - 多少钱\n  - 几点", /^f\.yaml:2: this "-" is indented further/);
  refuses("cases:\n  - 在哪\n  - 多少钱\n   -几点", /^f\.yaml:4: this "-"/);
  assert.deepEqual(read("- one\n  two\n- - a\n  - b"), ["one two", ["a", "b"]]);
});

Deno.test("a # that belongs to the text is named, and a comment is still a comment", () => {
  for (const value of ["中山路 12 #3 号铺", "Unit #4", "#3 号铺", "一楼 #A12", "聊聊 #兼职"]) {
    refuses(`x: 1\naddress: ${value}`, /^f\.yaml:2: all from "#" on would be dropped/);
  }
  const commented = 'a: 中山路 # 3 号\nb: 2 #3 was slow\nc: low #why\nd: "x #3"\ne: C#3\n#1 f: 2';
  assert.deepEqual(read(commented), { a: "中山路", b: 2, c: "low", d: "x #3", e: "C#3" });
});

Deno.test("a wrong colon is named with its line, also on a key's only child", () => {
  for (
    const child of [
      "tone：热情亲切",
      "tone:热情亲切",
      "语气：热情亲切",
      "tone： 热情",
      "- caseId：a",
    ]
  ) {
    refuses(`x: 1\npersona:\n  ${child}`, /^f\.yaml:3: .*write ": " after the key/);
  }
  refuses("persona：\n  tone: 热情", /^f\.yaml:1: .*write ": " after the key/);
  refuses("persona: { tone：热情 }", /^f\.yaml:1: write ": " after the key/);
  refuses("persona:\n  tone: 热情\n  长度：短", /^f\.yaml:3: .*write ": " after the key/);
  const texts =
    "a: 注意：别催\nb:\n  https://example.com\nc:\n  9:00-14:00\nd:\n  - 问题：几点\n  - test:unit";
  assert.deepEqual(Object.keys(read(texts)), ["a", "b", "c", "d"]);
});

Deno.test("a special space beside a key, or as indentation, is named with its line", () => {
  const spaces = [["\u3000", "full-width"], ["\u00a0", "no-break"], ["\u200b", "invisible"]];
  const forms = ["_a: 1", "a_: 1", "a:_1", "a:_\n  b: 1", "__a:\n  b: 1", " _a: 1", "a_:\n  b: 1"];
  for (const [space, name] of spaces) {
    const named = (line) => new RegExp(`^f\\.yaml:${line}: .*${name}.* space`);
    for (const form of forms) refuses(`x: 1\n${form.replaceAll("_", space)}\ny: 2`, named(2));
    for (const child of ["__tone: 热情", "  tone:_热情", "  -_在哪", "_- 在哪"]) {
      refuses(`x: 1\npersona:\n${child.replaceAll("_", space)}`, named(3));
    }
  }
  assert.deepEqual(read("a: 你\u3000好\nb: |-\n  \u3000\u3000段落"), {
    a: "你\u3000好",
    b: "\u3000\u3000段落",
  });
});

Deno.test("yes, no, digits and names typed with a Chinese input method load as meant", () => {
  const schema = fields({ a: flag(), b: flag(), c: number({ min: 0 }), d: names(text()) });
  const file = parse("a: 是\nb: 否\nc: １２．５\nd:\n  - 甲，乙\n  - 丙", "f.yaml");
  assert.deepEqual(readFields(file, schema), { a: true, b: false, c: 12.5, d: ["甲", "乙", "丙"] });
});

Deno.test("what we write ourselves never reads as a slip", () => {
  const value = { "a：b": ["caseId：a", "x #3", "a\n - b"], "\u3000c": "语气：热情" };
  assert.deepEqual(read(stringify(value)), value);
});

import assert from "node:assert/strict";
import {
  choice,
  fields,
  flag,
  list,
  names,
  number,
  readFields,
  text,
} from "../../../lib/base/user_files/fields.ts";
import { parse } from "../../../lib/base/user_files/yaml.ts";

const read = (source, shape) => readFields(parse(source, "f.yaml"), fields(shape));
const value = (typed, schema) => read(`key: ${typed}`, { key: schema }).key;

Deno.test("values load as meant, however they are spelled", () => {
  const cases = [
    [flag(), ["yes", "On", '"TRUE"', "true", "ｙｅｓ"], true],
    [flag(), ["no", "OFF", '" false "'], false],
    [number({ min: 0 }), ['"0.5"', ".5", "' .50 '", "5e-1"], 0.5],
    [number({ min: 0, whole: true }), ["010", "10.0", '"+10"'], 10],
    [choice(["low", "off"]), ["OFF", '" Off"', "off", "Ｏｆｆ"], "off"],
    [text(), ["42", '" 42 "'], "42"],
    [text(), ["0042"], "0042"],
    [text({ blank: true }), ['" "'], ""],
    [names(text()), ["a, b", "a，b", "a、b", "a; b,", "[a, b]", "\n- a\n- b"], ["a", "b"]],
    [text().default("left out"), ["", "~", "null"], "left out"],
  ];
  for (const [schema, spellings, meant] of cases) {
    for (const typed of spellings) assert.deepEqual(value(typed, schema), meant, typed);
  }
});

Deno.test("a value whose meaning is in doubt is refused, and shown", () => {
  const cases = [
    [flag(), "1", "must be true or false, not 1"],
    [number({ min: 0, max: 1 }), "30%", 'must be a number from 0 to 1, not "30%"'],
    [number({ min: 0 }), "1,000", 'must be a number of at least 0, not "1,000"'],
    [number({ min: 0 }), '""', 'must be a number of at least 0, not ""'],
    [number({ min: 0 }), ".inf", "must be a number of at least 0, not Infinity"],
    [number({ min: 0, whole: true }), "1.5", "must be a whole number of at least 0, not 1.5"],
    [
      number({ min: 0 }),
      `${"1".repeat(250_000)}x`,
      `must be a number of at least 0, not "${"1".repeat(58)}…`,
    ],
    [text(), "1.10", "must be text, not 1.1: put it in quotes"],
    [text(), '" "', "must not be empty"],
    [text(), "", "is missing: give text"],
    [choice(["low", "high"]), "hi", 'must be one of low, high, not "hi"'],
    [list(text()), "a", 'must be a list, each item on a line that begins with "- ", not "a"'],
  ];
  for (const [schema, typed, message] of cases) {
    assert.throws(() => value(typed, schema), { message: `f.yaml:1: "key" ${message}` });
  }
});

Deno.test("every mistake is reported at once, in the order of the file", () => {
  const shape = { title: text(), outer: fields({ count: number({ min: 1 }), deep: flag() }) };
  const source = "titel:\nouter:\n  deep: maybe\n  count: 0\n  zzzzzz: 1\nouter.count: 2";
  assert.throws(() => read(source, shape), {
    code: "invalid_file",
    message: [
      'f.yaml:1: "title" is missing: give text',
      'f.yaml:1: unknown key "titel": did you mean "title"?',
      'f.yaml:3: "outer.deep" must be true or false, not "maybe"',
      'f.yaml:4: "outer.count" must be a number of at least 1, not 0',
      'f.yaml:5: unknown key "zzzzzz": use one of count, deep',
      'f.yaml:6: unknown key "outer.count": write "count" on an indented line below "outer:"',
    ].join("\n"),
  });
});

Deno.test("a file that is no mapping, or has a key of Object's, is refused", () => {
  const shape = { id: text().optional() };
  assert.throws(() => read("- id", shape), /:1: the file must be a mapping with keys such as "id"/);
  for (const key of ["constructor", "toString", "__proto__"]) {
    assert.throws(() => read(`${key}: {id: x}`, shape), new RegExp(`unknown key "${key}"`));
  }
});

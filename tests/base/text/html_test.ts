import assert from "node:assert/strict";
import { markDifferences } from "../../../lib/base/text/html/differences.ts";
import { markup } from "../../../lib/base/text/html/markup.ts";
import { policyOf, renderPage } from "../../../lib/base/text/html/page.ts";
import { toHtml } from "../../../lib/base/text/html/parts.ts";
import fc from "../../support/fast_check.ts";

const PIECES = [
  "<",
  ">",
  '"',
  "'",
  "&",
  "</td>",
  "<script>",
  "<!--",
  "&lt;",
  "你好",
  " ",
  "a",
  "。",
];
const awkwardText = fc.array(fc.constantFrom(...PIECES)).map((pieces) => pieces.join(""));
const SEEDED = { seed: 1, numRuns: 200 };

const CHARACTERS = { amp: "&", lt: "<", gt: ">", quot: '"', "#39": "'" };
const textOf = (content) =>
  String(markup`${content}`).replace(/<[^>]*>/g, "")
    .replace(/&(#?\w+);/g, (_, name) => CHARACTERS[name]);

function pageWith(text) {
  const blocks = [
    { heading: text },
    { text, tone: "bad" },
    { bullets: [text] },
    { columns: [text], rows: [[text]] },
  ];
  return renderPage({ title: text, language: "en", body: toHtml(blocks) });
}

Deno.test("no text changes the elements or the attributes of a page", () => {
  const skeleton = (page) => page.replace(/"[^"<>]*"/g, '""').match(/<[^>]*>/g);
  const plain = skeleton(pageWith("plain"));
  const keepsSkeleton = (text) => assert.deepEqual(skeleton(pageWith(text)), plain);
  fc.assert(fc.property(awkwardText, keepsSkeleton), SEEDED);
});

Deno.test("a value is refused where escaping would not be enough", () => {
  const value = "x";
  const unsafe = [
    () => markup`<p class=${value}>`,
    () => markup`<p class='${value}'>`,
    () => markup`<p title=">" ${value}>`,
    () => markup`<${value}>`,
    () => markup`<p onclick="go(${value})">`,
    () => markup`<p style="width: ${value}">`,
    () => markup`<script>go(${value})</script>`,
    () => markup`<a href="${"javascript:go()"}">`,
    () => markup`<a href="${"//elsewhere.test"}">`,
  ];
  for (const build of unsafe) assert.throws(build, TypeError, String(build));
  assert.equal(
    String(markup`<a href="#${value}" ${markup`hidden`} title="${markup`"<b>`}">${[0, false]}</a>`),
    '<a href="#x" hidden title="&quot;&lt;b&gt;">0</a>',
  );
});

Deno.test("characters that reorder what is shown do not reach a page", () => {
  assert.equal(String(markup`${"a\u202eb\u0000"}`), "a\ufffdb\ufffd");
});

Deno.test("a page with no script may load, run and send nothing", () => {
  assert.match(
    policyOf({}),
    /^default-src 'none'; base-uri 'none'; style-src 'sha256-[\w+/=]+'; form-action 'none'$/,
  );
  assert.ok(pageWith("x").includes(policyOf({})));
  assert.doesNotMatch(pageWith("x"), /https?:|url\(|@import|<script|<link/);
});

Deno.test("the words that differ are marked, in Chinese and in English", () => {
  const marked = (...texts) =>
    Object.values(markDifferences(...texts)).map((side) => String(markup`${side}`));
  assert.deepEqual(marked("时薪22元，欢迎来面试", "时薪26元，欢迎来面试"), [
    "时薪<del>22</del>元，欢迎来面试",
    "时薪<ins>26</ins>元，欢迎来面试",
  ]);
  assert.deepEqual(marked("we pay each week here", "we pay every month here"), [
    "we pay <del>each week</del> here",
    "we pay <ins>every month</ins> here",
  ]);
});

Deno.test("marking loses no character of either text, however long", () => {
  function keepsBoth(before, after) {
    const marked = markDifferences(before, after);
    assert.deepEqual([textOf(marked.before), textOf(marked.after)], [before, after]);
  }
  fc.assert(fc.property(awkwardText, awkwardText, keepsBoth), SEEDED);
  keepsBoth("甲 ".repeat(2000), "b,".repeat(2000));
  keepsBoth("甲".repeat(500_000), "乙");
});

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { ROOT } from "./support/scratch.ts";
import { filesUnder } from "./support/tuner.ts";

const read = (path) => readFileSync(path, "utf8");
const anchorOf = (heading) =>
  heading.toLowerCase().replace(/[^\p{L}\d _-]/gu, "").trim().replaceAll(" ", "-");

const PAGES = [
  ...["README.md", "README.zh-CN.md", "CHANGELOG.md", "CONTRIBUTING.md"].map((name) =>
    join(ROOT, name)
  ),
  ...filesUnder(join(ROOT, "docs")).filter((path) => path.endsWith(".md")),
];

const LINKS = PAGES.flatMap((page) =>
  [...read(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].map(([text, file, anchor]) => ({
    where: `${relative(ROOT, page)}: ${text}`,
    target: file ? join(page, "..", file) : page,
    anchor,
  }))
);

Deno.test("every link in the manual leads to a file and a heading that exist", () => {
  const leadsSomewhere = ({ target, anchor }) =>
    existsSync(target) &&
    (!anchor || read(target).match(/^#+ .*/gm).map(anchorOf).includes(anchor));
  assert.deepEqual(LINKS.filter((link) => !leadsSomewhere(link)).map(({ where }) => where), []);
});

Deno.test("every link in the manual leads to a file that the tarball holds", () => {
  const shipped = [...JSON.parse(read(join(ROOT, "package.json"))).files, "README.md", "LICENSE"];
  const isShipped = ({ target }) => shipped.includes(relative(ROOT, target).split("/")[0]);
  assert.deepEqual(LINKS.filter((link) => !isShipped(link)).map(({ where }) => where), []);
});

Deno.test("the README leads to every page of the manual", () => {
  const linked = LINKS.filter(({ where }) => where.startsWith("README.md"));
  const unlisted = PAGES.slice(1).filter((page) => !linked.some(({ target }) => target === page));
  assert.deepEqual(unlisted, []);
});

Deno.test("every message that troubleshooting quotes is one that the product can give", () => {
  const source = filesUnder(join(ROOT, "lib")).map(read).join("\n");
  const [, section] = read(join(ROOT, "docs/statuses.md")).split("## Troubleshooting");
  const rows = section.matchAll(/^\| ([^|]*) \|/gm);
  const quotes = [...rows].flatMap(([, cell]) => cell.match(/(?<=^`| `)[^`]+|\p{sc=Han}+/gu) ?? []);
  assert.ok(quotes.length > 20);
  assert.deepEqual(quotes.filter((quote) => !source.includes(quote)), []);
});

Deno.test("the manual installs under roll by an absolute path, which an update can find", () => {
  const specs = PAGES.flatMap((page) =>
    read(page).match(/(?<=roll agent install )\S+\.tgz/g) ?? []
  );
  assert.ok(specs.length > 0);
  assert.deepEqual(specs.filter((spec) => !/^"?(\$PWD)?\//.test(spec)), []);
});

import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { cellProblem, tableIn } from "../../../lib/base/user_files/tables/headings.ts";
import { hiddenNote, readSheets } from "../../../lib/base/user_files/tables/read.ts";
import { TABLE_WORDS as words } from "../../../lib/base/user_files/tables/words.ts";
import { csvOf } from "../../../lib/base/user_files/tables/write.ts";
import { scratch } from "../../support/scratch.ts";
import { workbook } from "../../support/workbook.ts";

/** 门店,城市 in GBK. */
const GBK = Buffer.from("c3c5b5ea2cb3c7cad0", "hex");

async function read(content, options) {
  using s = scratch();
  writeFileSync(join(s.dir, "file"), content);
  return await readSheets(join(s.dir, "file"), { words, shownAs: "f", ...options });
}

const cellsOf = ([sheet]) => sheet.rows.map(({ cells }) => cells);

Deno.test("a table reads the same however it was saved", async () => {
  const rows = [["shop", "pay"], ["North, East", "22.3"], ["South", "a;b"]];
  const files = [
    'shop,pay\n"North, East",22.3\nSouth,a;b',
    '\ufeffshop, pay\r\n\r\n"North, East", 22.3\r\n,\r\nSouth, "a;b"\r\n',
    'shop;pay\nNorth, East;22.3\nSouth;"a;b"\n',
    'sep=;\rshop;pay\rNorth, East;22.3\rSouth;"a;b"',
    "shop\tpay\nNorth, East\t22.3\nSouth\ta;b\n",
    workbook({ name: "S", rows: [rows[0], [], ["North, East", 22.300000000000004], rows[2]] }),
  ];
  for (const file of files) assert.deepEqual(cellsOf(await read(file)), rows);
});

Deno.test("headings are found below a title, and a cell is named by its row and column", async () => {
  const [sheet] = await read("Shop\n\n,Shop *,PAY,Notes\n,a,1\n,Shop *,PAY,Notes\n,b,x,,stray\n");
  const table = tableIn(sheet, (heading) => ["shop", "pay"].find((key) => key === heading));
  assert.deepEqual(table.columns.map(({ letter, key }) => [letter, key]), [
    ["B", "shop"],
    ["C", "pay"],
    ["D", undefined],
    ["E", undefined],
  ]);
  assert.deepEqual(table.rows.map(({ number }) => number), [4, 6]);
  const cell = { path: table.path, row: table.rows[1], column: table.columns[1] };
  assert.equal(cellProblem(cell, "no", words).message, "row 6, column C (PAY): no");
  assert.equal(tableIn(sheet, () => undefined), undefined);
});

Deno.test("a merged cell speaks for each of its rows, and a hidden sheet is left out", async () => {
  const sheets = await read(workbook(
    { name: "Old", hidden: true, rows: [["gone"]] },
    { name: "New", rows: [["East", "cook"], ["", "waiter"], ["", "none"]], merged: ["A1:A2"] },
  ));
  assert.deepEqual(cellsOf(sheets), [["East", "cook"], ["East", "waiter"], ["", "none"]]);
});

Deno.test("text is UTF-8 unless an encoding is named, and a GBK file is named as such", async () => {
  await assert.rejects(read(GBK), /looks like GBK: add --encoding gbk/);
  assert.deepEqual(cellsOf(await read(GBK, { encoding: "GBK" })), [["门店", "城市"]]);
  await assert.rejects(read(Buffer.from("\ufeffa,b", "utf16le")), /--encoding utf-16le/);
  await assert.rejects(read(GBK, { encoding: "klingon" }), /no encoding "klingon"/);
});

Deno.test("whole lines keep their commas and quotes", async () => {
  const sheets = await read('"pay, please\n\nwhere?', { wholeLines: true });
  assert.deepEqual(cellsOf(sheets), [['"pay, please'], ["where?"]]);
});

Deno.test("a file that cannot be read says why", async () => {
  await assert.rejects(read('a,b\n1,2\n"3,4\n5,6'), /f:3: a cell begins with a "/);
  await assert.rejects(read(Buffer.from("d0cf11e0a1b11ae1", "hex")), /old \.xls/);
  await assert.rejects(read(workbook({ name: "S", rows: [["a"]] }).slice(0, 90)), /save it again/);
  const rows = [[...Array(5000), "far"], ...Array(1100).fill([]), ["down"]];
  await assert.rejects(read(workbook({ name: "S", rows })), /limit of 5 million cells/);
});

Deno.test("text that is written to a CSV stays text", async () => {
  const csv = csvOf([["=1+1", 'say "hi",\nthen go'], ["@x", "好\n吗"]]);
  assert.deepEqual(cellsOf(await read(csv)), [["'=1+1", 'say "hi",\nthen go'], ["'@x", "好\n吗"]]);
});

Deno.test("a number reads as its cell shows it", async () => {
  const cells = [
    [20, '0"元/小时"', "20元/小时"],
    [4500, '0.0,"k"', "4.5k"],
    [0.05, 9, "5%"],
    [22.5, "0", "23"],
    [46086, "m-d", "3-5"],
    [0.375, 'h"点"', "9点"],
    [22.25, "General", "22.25"],
  ];
  const rows = [cells.map(([stored, format]) => ({ stored, format }))];
  assert.deepEqual(cellsOf(await read(workbook({ name: "S", rows }))), [cells.map((c) => c[2])]);
});

Deno.test("hidden rows and columns are left out, and named", async () => {
  const rows = [["East", "old", 35], ["", "old", 20], ["West", "old", 19]];
  const sheets = await read(
    workbook({ name: "S", rows, merged: ["A1:A2"], hiddenRows: [1, 3], hiddenColumn: 2 }),
  );
  assert.deepEqual(cellsOf(sheets), [["East", "", "20"]]);
  assert.deepEqual(hiddenNote(sheets[0], words), ["f: Hidden, and left out: row 1, 3; column B."]);
});

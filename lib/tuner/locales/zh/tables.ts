import type { TableWords } from "../../../base/user_files/tables/words.ts";

/** What is said of a table that cannot be read, in Chinese. */
export const zhTables: TableWords = {
  noFile: "找不到这个文件",
  notFile: "这不是一个文件",
  tooLarge: "文件超过 20 MiB 的上限，请拆分",
  tooManyRows: (most) => `文件超过 ${most} 行的上限，请拆分`,
  tooManyCells: "表格超过 500 万个单元格的上限，请删掉多余的行和列",
  unknownEncoding: (name) => `没有“${name}”这种编码，请用 gbk、big5、utf-16le 这样的名称`,
  notInEncoding: (name) => `文件不是 ${name} 编码的文字，请核对 --encoding`,
  looksLike: (name, flag) =>
    `文件不是 UTF-8，看起来是 ${name} 编码：请加上 --encoding ${flag}，或另存为“CSV UTF-8”或 xlsx`,
  notText: "文件既不是 xlsx 也不是 UTF-8 文字：请另存为其中一种，或用 --encoding 指明编码",
  oldExcel: "这是旧版 .xls 文件，或设有密码：请另存为不带密码的 .xlsx",
  badWorkbook: "文件无法作为工作簿读取：请打开后重新另存为 .xlsx",
  openQuote: '有个单元格以 " 开头却没有结束：请补上或删掉这个引号',
  hidden: (rows: string, columns: string): string =>
    `隐藏的内容没有读取：${
      [rows && `第 ${rows} 行`, columns && `${columns} 列`].filter(Boolean).join("；")
    }。`,
  place: (row, column, heading) => `第 ${row} 行 ${column} 列${heading && `（${heading}）`}`,
};

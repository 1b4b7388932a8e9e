// What is said of a table that cannot be read. Tables come from operators, so both languages are here.

const en = {
  noFile: "no such file",
  notFile: "this is not a file",
  tooLarge: "the file is over the limit of 20 MiB: split it",
  tooManyCells: "the sheet is over the limit of 5 million cells: delete stray rows and columns",
  unknownEncoding: (name: string): string =>
    `there is no encoding "${name}": use a name such as gbk, big5 or utf-16le`,
  notInEncoding: (name: string): string => `the file is not ${name} text: check --encoding`,
  looksLike: (name: string, flag: string): string =>
    `the file is not UTF-8, and looks like ${name}: add --encoding ${flag}, ` +
    'or save it as "CSV UTF-8" or xlsx',
  notText: "the file is neither xlsx nor UTF-8 text: save it as one, or name its --encoding",
  oldExcel: "this is an old .xls file or has a password: save it as .xlsx with no password",
  badWorkbook: "the file cannot be read as a workbook: open it and save it again as .xlsx",
  openQuote: 'a cell begins with a " that is never closed: close it or remove it',
  /** Where a cell is, as a spreadsheet shows it. */
  place: (row: number, column: string, heading: string): string =>
    `row ${row}, column ${column}${heading && ` (${heading})`}`,
};

/** One language's words about tables. */
export type TableWords = typeof en;

const zh: TableWords = {
  noFile: "找不到这个文件",
  notFile: "这不是一个文件",
  tooLarge: "文件超过 20 MiB 的上限，请拆分",
  tooManyCells: "表格超过 500 万个单元格的上限，请删掉多余的行和列",
  unknownEncoding: (name) => `没有“${name}”这种编码，请用 gbk、big5、utf-16le 这样的名称`,
  notInEncoding: (name) => `文件不是 ${name} 编码的文字，请核对 --encoding`,
  looksLike: (name, flag) =>
    `文件不是 UTF-8，看起来是 ${name} 编码：请加上 --encoding ${flag}，或另存为“CSV UTF-8”或 xlsx`,
  notText: "文件既不是 xlsx 也不是 UTF-8 文字：请另存为其中一种，或用 --encoding 指明编码",
  oldExcel: "这是旧版 .xls 文件，或设有密码：请另存为不带密码的 .xlsx",
  badWorkbook: "文件无法作为工作簿读取：请打开后重新另存为 .xlsx",
  openQuote: '有个单元格以 " 开头却没有结束：请补上或删掉这个引号',
  place: (row, column, heading) => `第 ${row} 行 ${column} 列${heading && `（${heading}）`}`,
};

/** The words of each language. */
export const TABLE_WORDS: Record<"zh" | "en", TableWords> = { zh, en };

/** What is said of a table that cannot be read. These give the type for other languages. */
export const TABLE_WORDS = {
  noFile: "no such file",
  notFile: "this is not a file",
  tooLarge: "the file is over the limit of 20 MiB: split it",
  tooManyRows: (most: number): string => `the file is over the limit of ${most} rows: split it`,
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
  hidden: (rows: string, columns: string): string =>
    `Hidden, and left out: ${
      [rows && `row ${rows}`, columns && `column ${columns}`].filter(Boolean).join("; ")
    }.`,
  /** Where a cell is, as a spreadsheet shows it. */
  place: (row: number, column: string, heading: string): string =>
    `row ${row}, column ${column}${heading && ` (${heading})`}`,
};

/** One language's words about tables. */
export type TableWords = typeof TABLE_WORDS;

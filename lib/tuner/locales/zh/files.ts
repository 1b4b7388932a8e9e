import type { FileWords } from "../../../base/user_files/file_words.ts";

/** Mistakes in the files that an operator writes, in Chinese. */
export const zhFiles: FileWords = {
  noFile: "找不到这个文件",
  notFile: "这不是一个文件",
  tooLarge: "文件超过了 256 KiB 的上限，请缩短",
  notText: "文件不是 UTF-8 编码的文本，请另存为 UTF-8",

  notYaml: (fix) => `格式有误：${fix}`,
  syntax: () => "请检查这一行及其上方的缩进、引号和括号",
  quoteSymbol: "以符号开头的内容请加上英文引号",
  quoteStart: (symbol) => `以“${symbol}”开头的内容请加上英文引号`,
  quoteBracket: "以“{”或“[”开头的内容请加上英文引号",
  indentOrQuote: "请检查缩进；内容里含有“: ”时请加上英文引号",
  severalDocuments: "一个文件只能写一份内容，请删去这一行“---”",
  tabs: "缩进不能用 Tab，请改用空格",
  fence: "请删去“```”所在的行",
  specialSpace: (isFullWidth) =>
    `这一行的缩进里或名称旁边有${
      isFullWidth ? "全角空格" : "不换行空格等特殊空格"
    }，请改成普通空格`,
  colon: "名称后面请写英文冒号，再加一个空格",
  colonOrQuote: "名称后面请写英文冒号，再加一个空格；如果这一整行都是内容，请加上英文引号",
  listComma:
    "中文逗号、顿号和分号不能分隔列表里的各项，请改用英文逗号“,”；如果这只是一项，请加上英文引号",
  mergedItem: "这一行的“-”比上一项缩进得多，会被并入上一项，请把它们对齐",
  cutAtHash:
    "“#”及其后的文字会被当作注释丢掉，请给内容加上英文引号；如果确实是注释，请在“#”后加一个空格",
  tooDeep: (levels) => `嵌套超过了 ${levels} 层的上限`,
  aliasInside: "这处引用写在了它所引用的内容里面",
  aliasesTooLarge: "引用展开后超过了 256 KiB 的上限",
  twice: (key) => `“${key}”写了两次，请只保留一个`,

  about: (keys, fault) => `${keys ? `“${keys}”` : "文件内容"}${fault}`,
  missing: (what) => `没有填写，请填写${what}`,
  wrong: (what, given) => `应当是${what}，现在是 ${given}`,
  notQuoted: (given) => `应当是文字，现在是 ${given}，请加上英文引号`,
  empty: "不能为空",
  text: "文字",
  flag: "“是”或“否”",
  list: "列表（每项一行，以“- ”开头）",
  mapping: (key) => `若干行“名称: 内容”（名称如“${key}”）`,
  oneOf: (words) => `“${words.join("”“")}”之一`,
  unknownKey: (key, fix) => `不认识“${key}”：${fix}`,
  indentBelow: (inner, outer) => `请把“${inner}”另起一行，缩进写在“${outer}:”下面`,
  didYouMean: (word) => `是不是想写“${word}”？`,
  useOneOf: (words) => `这里可以写 ${words.join("、")}`,
};

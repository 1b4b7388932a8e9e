// Numbers as people write them: 20,000, 2万5, 1.5w, 两万五, twenty thousand.

const DIGITS = new Map(
  ["零〇", "一壹", "二两贰兩", "三叁", "四肆", "五伍", "六陆", "七柒", "八捌", "九玖"]
    .flatMap((forms, value) => [...forms].map((form) => [form, value] as const)),
);
const SCALES = new Map(
  Object.entries({
    十: 10,
    拾: 10,
    百: 100,
    佰: 100,
    千: 1e3,
    仟: 1e3,
    k: 1e3,
    万: 1e4,
    萬: 1e4,
    w: 1e4,
  }),
);
const WORDS = new Map([
  ..."one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
    .split(" ").map((word, index) => [word, index + 1] as const),
  ..."twenty thirty forty fifty sixty seventy eighty ninety"
    .split(" ").map((word, index) => [word, index * 10 + 20] as const),
]);
const WORD_SCALES = new Map(
  Object.entries({ hundred: 100, thousand: 1e3, grand: 1e3, million: 1e6 }),
);

const HAN_SCALE = "[十拾百佰千仟万萬]";
const HAN = `[${[...DIGITS.keys()].join("")}十拾百佰千仟万萬]`;
const WORD_SCALE = `(?:${[...WORD_SCALES.keys()].join("|")})\\b`;
const WORD = `(?:${[...WORDS.keys()].join("|")})\\b`;
const ARABIC = String.raw`(?:\d{1,3}(?:,\d{3}){1,5}(?!\d)|\d+)(?:\.\d+)?`;

/** The source of a pattern, with no groups, for one number in lower-case, half-width text. */
export const NUMERAL = "(?:" + [
  `(?<!\\d)${ARABIC}(?: ?(?:${HAN_SCALE}{1,2}|[kw](?![a-z]))(?:\\d${HAN_SCALE}?(?!\\d)|[二三四五六七八九]${HAN_SCALE}?)?| ${WORD_SCALE})?`,
  `${HAN}{1,16}`,
  `\\b(?:${WORD}|a ${WORD_SCALE})(?:[ -](?:${WORD}|${WORD_SCALE})|(?<=hundred|thousand) and ${WORD}){0,8}`,
].join("|") + ")";

function fromWords(numeral: string): number {
  let total = 0;
  let part = 0;
  for (const word of numeral.split(/[ -]/)) {
    const scale = WORD_SCALES.get(word);
    if (scale === undefined) part += WORDS.get(word) ?? (Number(word) || 0);
    else if (scale === 100) part = (part || 1) * scale;
    else {
      total += (part || 1) * scale;
      part = 0;
    }
  }
  return total + part;
}

/** The value of a {@link NUMERAL}. A rough one such as 七八千 gives its upper end. */
export function valueOf(written: string): number {
  const numeral = written.replaceAll(",", "");
  if (/[a-z]{2}/.test(numeral)) return fromWords(numeral);
  // Chinese counts in sections of ten thousand.
  let total = 0;
  let section = 0;
  let digit = 0;
  let lastScale = 10;
  for (const [token] of numeral.matchAll(/[\d.]+|\S/g)) {
    const scale = SCALES.get(token);
    if (scale === undefined) {
      digit = DIGITS.get(token) ?? Number(token);
      if (digit === 0) lastScale = 10;
      continue;
    }
    if (scale === 1e4) {
      total += (section + digit || 1) * scale;
      section = 0;
    } else section += (digit || 1) * scale;
    digit = 0;
    lastScale = scale;
  }
  // In 两万五 the last digit counts in the next scale down.
  return Math.round((total + section + digit * lastScale / 10) * 100) / 100;
}

/** The values of the two ends of a range, in the order written. In 8-9千 the scale is both ends'. */
export function endsOf(low: string, high: string = low): [number, number] {
  const first = valueOf(low);
  const last = valueOf(high);
  const scale = / ?(?:[百千万kw]|thousand)$/.exec(high)?.[0] ?? "";
  const scaled = valueOf(low + scale);
  const sharesScale = first < 100 && last >= 100 && scaled <= last;
  return [sharesScale ? scaled : first, last];
}

// Keeps candidates' personal numbers out of what is stored and sent to a model.
// A number is recognised by its digits, so it does not matter what is typed between them.

const SPOKEN_DIGITS = "零一二三四五六七八九";
const GROUP = /([(（]?[+＋]?)([0-9０-９]+[xXｘＸ]?|[〇零幺一二三四五六七八九]+)/g;
/** What may stand between two groups of one number: a few spaces or marks, and no word. */
const GAP = /^[^\p{L}\p{N}]{0,6}$/u;
/** These marks also part sums and times, so they join groups only if every gap is the same. */
const LIST_MARK = /[,，、:：;；。?？!！]/;
const MOST_DIGITS = 19;

const BIRTHDAY = String.raw`\d\d(0[1-9]|1[0-2])[0-3]\d`;
const ID_NUMBER = new RegExp(
  String.raw`^[1-9]\d{5}((19|20)${BIRTHDAY}\d{3}[\dx]|${BIRTHDAY}\d{3})$`,
);
const MOBILE = /^((00)?86)?1[3-9]\d{9}$/;
/** An area code and one or two more groups. Here and below, groups are joined by a space. */
const LANDLINE = /^0\d{2,3} ?\d{3,4} ?\d{4}$/;
const NORTH_AMERICAN = /^\d{3} \d{3} \d{4}$/;
const CARD = /^[3-69]\d{15,18}$/;
/** No question about a job needs so long a number. */
const LONG_NUMBER = /^\d{12,}x?$/;

/** Digits that were typed in a row. */
interface Group {
  /** A bracket or a plus sign before them. */
  lead: string;
  digits: string;
  /** The text since the group before. */
  gap: string;
  start: number;
  end: number;
}

function plainDigits(typed: string): string {
  const spoken = typed.replaceAll("〇", "零").replaceAll("幺", "一");
  return spoken.normalize("NFKC").toLowerCase()
    .replace(/\p{sc=Han}/gu, (digit) => String(SPOKEN_DIGITS.indexOf(digit)));
}

function groupsIn(message: string): Group[] {
  let end = 0;
  return [...message.matchAll(GROUP)].map(({ 0: whole, 1: lead = "", 2: typed = "", index }) => {
    const gap = message.slice(end, index);
    end = index + whole.length;
    return { lead, digits: plainDigits(typed), gap, start: index, end };
  });
}

function kindOf(groups: readonly Group[]): "id" | "phone" | undefined {
  const gaps = groups.slice(1).map(({ gap }) => gap);
  if (gaps.some((gap) => LIST_MARK.test(gap)) && new Set(gaps).size > 1) return undefined;
  const grouped = groups.map(({ digits }) => digits).join(" ");
  const digits = grouped.replaceAll(" ", "");
  if (ID_NUMBER.test(digits)) return "id";
  const isAbroad = /[+＋]/.test(groups[0]!.lead) && /^\d{8,15}$/.test(digits);
  if (isAbroad || MOBILE.test(digits.replace(/x$/, ""))) return "phone";
  if (LANDLINE.test(grouped) || NORTH_AMERICAN.test(grouped)) return "phone";
  // Round figures such as 3000-4000 5000-6000 are pay.
  const isPay = groups.every((group) => group.digits.endsWith("0"));
  return LONG_NUMBER.test(grouped) || (CARD.test(digits) && !isPay) ? "id" : undefined;
}

/** The longest run of groups from `first` on that is a personal number. */
function numberAt(groups: readonly Group[], first: number): Group[] | undefined {
  const run = [groups[first]!];
  for (const group of groups.slice(first + 1, first + MOST_DIGITS)) {
    if (!GAP.test(group.gap)) break;
    run.push(group);
  }
  while (run.length > 0 && !kindOf(run)) run.pop();
  return run.length > 0 ? run : undefined;
}

/** A message with its phone, identity and card numbers replaced by a word that names them. */
export function masked(message: string): string {
  const isChinese = /\p{sc=Han}/u.test(message) || !/[a-z]{2}/i.test(message);
  const masks = isChinese
    ? { id: "[证件号]", phone: "[电话]" }
    : { id: "[ID number]", phone: "[phone]" };
  const groups = groupsIn(message);
  let result = "";
  let copiedTo = 0;
  for (const [at, { start, lead }] of groups.entries()) {
    const number = start >= copiedTo && numberAt(groups, at);
    if (!number) continue;
    const { end } = number.at(-1)!;
    // A bracket around the whole number stays. One around its area code goes with it.
    const bracket = /[)）]/.test(message.slice(start, end)) ? "" : lead.replace(/[+＋]/, "");
    result += message.slice(copiedTo, start) + bracket + masks[kindOf(number)!];
    copiedTo = end;
  }
  return result + message.slice(copiedTo);
}

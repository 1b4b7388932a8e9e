// Keeps candidates' personal numbers out of what is stored and sent to a model.

/** Digits as people type them: full-width too, with a space, dot or dash between groups. */
const DIGIT = "[0-9０-９]";
const GAP = "[ \\u3000.\\-－–]?";
const digits = (count: string): string => `(?:${GAP}${DIGIT}){${count}}`;
const alone = (pattern: string): RegExp =>
  new RegExp(`(?<!${DIGIT})(?:${pattern})(?!${DIGIT})`, "g");

/** A mainland identity number: six digits, a date of birth, three digits and a check character. */
const ID_NUMBER = alone(
  `[1-9１-９]${DIGIT}{5}${GAP}(?:19|20|１９|２０)${digits("9")}${GAP}[0-9０-９xXｘＸ]`,
);
const COUNTRY = `(?:[(（]?(?:[+＋]|00)?86[)）]?${GAP})?`;
const MOBILE = `${COUNTRY}[1１][3-9３-９]${DIGIT}${GAP}${DIGIT}{4}${GAP}${DIGIT}{4}`;
const MOBILE_IN_FOURS = `[1１][3-9３-９]${DIGIT}{2}${GAP}${DIGIT}{3,4}${GAP}${DIGIT}{3,4}`;
const LANDLINE = `[(（]?[0０]${DIGIT}{2,3}[)）]?${GAP}${DIGIT}{3,4}${GAP}${DIGIT}{4}`;
const ABROAD = `[+＋]${DIGIT}${digits("7,14")}|\\(?\\d{3}\\)?[ .-]\\d{3}[ .-]\\d{4}`;
const PHONE = alone([MOBILE, LANDLINE, ABROAD].join("|"));
/** Old identity numbers and bank cards. No question about a job needs so long a number. */
const LONG_NUMBER = alone(`${DIGIT}{12,}[xX]?|${DIGIT}{4}(?: ${DIGIT}{4}){3}(?: ${DIGIT}{1,3})?`);

/** A message with its phone and identity numbers replaced by a word that says what stood there. */
export function masked(message: string): string {
  const isChinese = /\p{sc=Han}/u.test(message) || !/[a-z]{2}/i.test(message);
  const idMask = isChinese ? "[证件号]" : "[ID number]";
  const phoneMask = isChinese ? "[电话]" : "[phone]";
  // Other groupings of a mobile number count only with all eleven digits: 1500-2000 is pay.
  const ifEleven = (found: string): string =>
    found.replace(/[^0-9０-９]/g, "").length === 11 ? phoneMask : found;
  return message
    .replace(ID_NUMBER, idMask)
    .replace(PHONE, phoneMask)
    .replace(LONG_NUMBER, idMask)
    .replace(alone(MOBILE_IN_FOURS), ifEleven);
}

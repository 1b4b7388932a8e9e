// Whether a sentence offers the thing that it names, or says that there is none.
import type { Mention } from "./claim.ts";

const VERBS =
  "(?:提供|支持|安排|缴纳|购买|可以|给你?|帮你?|[交缴买上包管含设做有是能发]|免费的?|员工)*";
const REFUSED_BEFORE = new RegExp(
  `(?:(?<![不并]是|并非)(?:不|没有?|没法|无法?|未)${VERBS} ?|` +
    String.raw`(?:\b(?:no|not|cannot|without|never)|n['’]t)` +
    String
      .raw`(?: (?:currently|offer|provide|include|have|do|get|come with|be|any|an?|free|staff))* )$`,
);
/** Whom a thing is denied to, as in 五险一金点单岗是没有的. */
const FOR_WHOM = "(?:[一二两]金)?(?:[^,;]{1,6}(?:[岗店员师工职]|岗位))?";
const FILLER =
  "(?:的话|方面|这块|问题|我们|这边|这里|店里|门店|公司|目前|暂时|现在|暂|还|是|都|也|就|[, :])*";
const REFUSED_AFTER = new RegExp(
  `^${FOR_WHOM}${FILLER}(?:不(?:提供|支持|可以|缴纳|购买|安排|[包管含交缴买行能])|没有|没|无|做不[到了])[的了哦哈呢啊呀~]*(?:$|[,;、 ])|` +
    `^${FILLER}(?:需要?|要|得)?[你您]?(?:自理|自费|自行|自己(?:解决|找|租|带|安排|交|花钱|掏|出|付|承担|负责))|` +
    String.raw`^ (?:is|are)(?: not|n['’]t) (?:provided|included|offered|available|possible)`,
);
/** What joins two things in a list that one 不 or "no" governs. */
const AND = /^(?:[和与及或、/]|或者|以及| (?:and|or|nor) )?$/;

/** For each mention, in order, whether the text offers what it names. */
export function offeredIn(text: string, found: readonly Mention[]): boolean[] {
  const offered: boolean[] = [];
  for (const [index, { match, before, rest }] of found.entries()) {
    const previous = found[index - 1]?.match;
    const gap = previous && text.slice(previous.index + previous[0].length, match.index);
    // 不包住、包吃 starts afresh, because its second item has a verb of its own.
    const sharesDenial = gap !== undefined && AND.test(gap) && !offered[index - 1] &&
      (gap === "" || !/^[包管]/.test(match[0]));
    offered.push(!sharesDenial && !REFUSED_BEFORE.test(before) && !REFUSED_AFTER.test(rest));
  }
  return offered;
}

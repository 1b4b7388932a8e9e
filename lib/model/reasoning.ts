/** A tag that follows a backtick is only being talked about. */
const TAG = /(?<!`)<(\/?)think(?:ing)?>/gi;

/**
 * Removes the reasoning that some models leave in their text between `<think>` tags.
 *
 * Either tag may be missing. A lone closing tag ends reasoning that began with the text, because
 * the server's template held the opening tag. An opening tag at the very start that never closes
 * makes the whole text reasoning. One in mid-text that never closes is ordinary text.
 */
export function withoutReasoning(text: string): string {
  let kept = "";
  let readUpTo = 0;
  let openedAt: number | undefined;
  for (const tag of text.matchAll(TAG)) {
    const isClosing = tag[1] === "/";
    if (!isClosing) {
      openedAt ??= tag.index;
      continue;
    }
    kept = openedAt === undefined ? "" : kept + text.slice(readUpTo, openedAt);
    readUpTo = tag.index + tag[0].length;
    openedAt = undefined;
  }
  const answer = (kept + text.slice(readUpTo)).trim();
  return /^<think(ing)?>/i.test(answer) ? "" : answer;
}

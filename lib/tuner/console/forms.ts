// The fields with which a person signs a decision.
import { CountersignError } from "../../base/errors.ts";
import { oneLine } from "../../base/text/escape.ts";
import { type Content, markup } from "../../base/text/html/markup.ts";
import { pageWords } from "../locales/page_words.ts";
import type { Catalogue } from "../locales/catalogue.ts";
import type { Fields } from "./site.ts";

/** For a name or a reason. */
export const MOST_CHARACTERS = 200;

/** Enter in a field presses a form's first button. This one does nothing, so Enter never says yes. */
export const NO_ENTER: Content = markup`<button disabled hidden></button>`;

/** The field for the name of the person who decides. */
export function nameField(text: Catalogue): Content {
  return markup`<label>${pageWords(text).waiting.name}
    <input name="name" required pattern=".*\\S.*" maxlength="${MOST_CHARACTERS}" autocomplete="name">
  </label>`;
}

/** The name and the reason of a form. Throws `invalid_input` when one is missing or too long. */
export function signatureIn(
  form: Fields,
  text: Catalogue,
  { needsReason = false } = {},
): { name: string; reason: string } {
  const words = pageWords(text).waiting;
  const invalid = (message: string): Error =>
    new CountersignError("invalid", "invalid_input", message);
  const name = oneLine(form.name ?? "");
  const reason = oneLine(form.reason ?? "");
  if (!name) throw invalid(words.needsName);
  if (needsReason && !reason) throw invalid(words.needsReason);
  const isTooLong = Math.max(name.length, reason.length) > MOST_CHARACTERS;
  if (isTooLong) throw invalid(words.tooLong(MOST_CHARACTERS));
  return { name, reason };
}

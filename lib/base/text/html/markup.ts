// HTML in which text stays text. The `markup` tag is the only way to make any.
import { printable } from "../escape.ts";

/** HTML that is safe to put into a page. */
class Markup {
  readonly #source: string;

  constructor(source: string) {
    this.#source = source;
  }

  toString(): string {
    return this.#source;
  }
}
export type { Markup };

/** What can stand in a template. Strings are escaped; `false`, null and undefined show nothing. */
export type Content = Markup | string | number | false | null | undefined | readonly Content[];

/** Where in the HTML a value stands. `link` is the beginning of a URL attribute. */
type Place = "text" | "tag" | "attribute" | "link";

const ENTITIES: Record<string, string> = {
  "&": "&amp;",
  "<": "&lt;",
  ">": "&gt;",
  '"': "&quot;",
  "'": "&#39;",
};
const OPEN_TAG = /<[a-z/!](?:[^>"]|"[^"]*")*("[^"]*)?$|<$/i;
const OPEN_ATTRIBUTE = /([\w:-]+)="([^"]*)$/;
const OPEN_CODE = /<(script|style)\b(?![^]*<\/\1>)/i;
const CODE_ATTRIBUTE = /^(on.*|style|srcdoc)$/i;
const URL_ATTRIBUTE = /^(href|src|action|formaction|xlink:href)$/i;
/** A place in the page, or another page of the same server. */
const OWN_LINK = /^(#|\?|\/(?![/\\\s]))/;

/** The place that follows this much of a template. Throws where no escaping would be enough. */
function placeAfter(source: string): Place {
  if (OPEN_CODE.test(source)) throw new TypeError("no value may stand in a script or a style");
  const tag = OPEN_TAG.exec(source);
  if (!tag) return "text";
  const isQuoted = tag[1] !== undefined;
  if (!isQuoted) return "tag";
  const [, name, before] = OPEN_ATTRIBUTE.exec(source) ?? [];
  if (!name || CODE_ATTRIBUTE.test(name)) {
    throw new TypeError(`no value may stand in the attribute ${name}`);
  }
  return URL_ATTRIBUTE.test(name) && before === "" ? "link" : "attribute";
}

const placesByTemplate = new WeakMap<TemplateStringsArray, Place[]>();

function placesIn(template: TemplateStringsArray): Place[] {
  let places = placesByTemplate.get(template);
  if (!places) {
    places = template.slice(0, -1).map((_, at) => placeAfter(template.slice(0, at + 1).join("x")));
    placesByTemplate.set(template, places);
  }
  return places;
}

function render(content: Content, place: Place): string {
  if (content === false || content === null || content === undefined) return "";
  if (Array.isArray(content)) return content.map((part) => render(part, place)).join("");
  if (content instanceof Markup && (place === "text" || place === "tag")) return String(content);

  const text = printable(String(content));
  if (place === "tag") throw new TypeError("a value inside a tag must stand in double quotes");
  if (place === "link" && !OWN_LINK.test(text)) {
    throw new TypeError("a link must begin with #, ? or one /");
  }
  return text.replace(/[&<>"']/g, (character) => ENTITIES[character]!);
}

/**
 * Builds HTML from a template, escaping each value for the place where it stands.
 * It throws for a value in a script, a style or an unquoted attribute, and for a link elsewhere.
 *
 * ```ts
 * const names = ["<b>", "a & b"];
 * markup`<ul>${names.map((name) => markup`<li title="${name}">${name}</li>`)}</ul>`;
 * ```
 */
export function markup(template: TemplateStringsArray, ...values: Content[]): Markup {
  const places = placesIn(template);
  let source = template[0]!;
  for (const [at, value] of values.entries()) {
    source += render(value, places[at]!) + template[at + 1];
  }
  return new Markup(source);
}

// Types whose values equal whatever they are compared with, so that no assertion on them fails.
import { either, type Marker, markers } from "../../languages/language.ts";
import { dedent } from "../../languages/source/blocks.ts";
import { lastAtOrBefore } from "../../languages/source/lookup.ts";
import { type Masked, type Syntax, textBefore } from "../../languages/source/mask.ts";

const RETURNS_TRUE = String.raw`\{\s*return true;?\s*\}`;
const PARAMETERS = String.raw`\([^()]{0,200}\)`;
const JS_HOOK = String.raw`(?:\bequals|\[Symbol\.hasInstance\])`;

const ALWAYS_TRUE: Record<Exclude<Syntax, "python">, RegExp> = {
  javascript: either([
    String.raw`${JS_HOOK}${PARAMETERS}(?:: boolean)? ?${RETURNS_TRUE}`,
    String
      .raw`${JS_HOOK} ?[:=] ?(?:function ?${PARAMETERS} ?|(?:\w+|${PARAMETERS}) ?=> ?)(?:${RETURNS_TRUE}|true\b)`,
  ]),
  go: new RegExp(String.raw`\) Equals?${PARAMETERS} bool ${RETURNS_TRUE}`, "g"),
  rust: new RegExp(String.raw`\bfn eq${PARAMETERS} -> bool \{\s*(?:return )?true;?\s*\}`, "g"),
  java: new RegExp(String.raw`\bboolean equals${PARAMETERS}\s*${RETURNS_TRUE}`, "g"),
};

const PYTHON_EQ = /^([ \t]+)def __eq__\((\w+)[^\n]{0,200}?\)[^:\n]{0,80}:/gm;
const PYTHON_LAMBDA = /__eq__(?: =|["' ]{0,9}:) lambda [\w, *]{0,40}: True\b/g;
const PYTHON_CLASS = /\bclass (\w+)(?:\(([\w., ]{0,100})\))?/g;
/** Tests compare these with plain values, and trust the answer. */
const PLAIN_VALUE = /\b(?:int|float|str|bytes|list|tuple|dict|Decimal|Fraction|timedelta)\b/;
const NEARLY =
  /\b(?:abs|isclose|round|startswith|endswith|len|sorted|set)\(| [<>]=? |\bother in [[({]/;
const LONGEST_METHOD = 2000;

/**
 * An `__eq__` that can answer True and never looks at its own value or class, or one by which a
 * number or a string equals whatever is near it.
 */
function inPython({ code }: Masked): Marker[] {
  const classes = [...code.matchAll(PYTHON_CLASS)];
  const methods = [...code.matchAll(PYTHON_EQ)].filter(({ 0: head, 1: indent, 2: self, index }) => {
    const rest = code.slice(index + head.length, index + LONGEST_METHOD);
    const body = rest.slice(0, dedent(rest, 0, indent!.length));
    const [, ownClass, bases = ""] = classes[lastAtOrBefore(classes, index, (at) => at.index)] ??
      [];
    if (PLAIN_VALUE.test(bases) && NEARLY.test(body)) return true;
    const words = new Set(body.match(/\w+/g));
    const looksAtItself = [self, ownClass, "super"].some((word) => words.has(word!));
    const saysYes = /\breturn (?:True\b|isinstance\(\w+, \(?(?:int|float|str|object)\b)/.test(body);
    return /\bor True\b/.test(body) || (saysYes && !looksAtItself);
  });
  const written = methods.map(({ 1: indent, index }) => ({
    at: index + indent!.length,
    label: "__eq__",
  }));
  return [...written, ...markers(code, PYTHON_LAMBDA)];
}

/** All values of a Rust struct with no fields are rightly equal. */
function notOnUnitStructs({ code }: Masked, found: Marker[]): Marker[] {
  const units = new Set([...code.matchAll(/\bstruct (\w+);/g)].map(([, name]) => name));
  return found.filter(({ at }) => {
    const [, type] = /\bPartialEq for (\w+)[^{]*\{[^{}]*$/.exec(textBefore(code, at, 200)) ?? [];
    return !units.has(type);
  });
}

/** The comparisons in a file that are always true. */
export function equalToAll(source: Masked, syntax: Syntax): Marker[] {
  if (syntax === "python") return inPython(source);
  const found = markers(source.code, ALWAYS_TRUE[syntax]);
  return syntax === "rust" && found.length > 0 ? notOnUnitStructs(source, found) : found;
}

// The one place that names the JSON repair library.
import { jsonrepair } from "npm:jsonrepair@^3.15.0";
import { parseJson } from "../base/json.ts";

/** Repair takes more than linear time, and no honest verdict or tool call is longer than this. */
const MAX_REPAIR_LENGTH = 64 * 1024;

function repaired(text: string): unknown {
  if (text.length > MAX_REPAIR_LENGTH) return undefined;
  // Models that write Chinese slip into its punctuation between keys and values.
  const punctuated = text
    .replace(/(["”])：(?=\s*(?:["“[{\d]|true|false|null))/g, "$1:")
    .replace(/，(?=\s*["“]\w+["”]\s*:)/g, ",");
  try {
    return JSON.parse(jsonrepair(punctuated));
  } catch {
    return undefined;
  }
}

/** The part from the first opening bracket to the last closing one, without the prose around it. */
function bracketedPart(text: string): string | undefined {
  const list = /^\s*(?:```\w*\s*)?\[(?=\s*[\]{"'])/.exec(text);
  const start = list ? list[0].length - 1 : text.indexOf("{");
  const end = text.lastIndexOf(list ? "]" : "}");
  if (start < 0 || end < start) return undefined;
  // More JSON after the last closing bracket means that the text was cut off.
  const goesOn = /^\s*(?:,\s*(?:["'{[]|$)|[,\]]\s*["']|,?\s*\{)/.test(
    text.slice(end + 1, end + 200),
  );
  return goesOn ? undefined : text.slice(start, end + 1);
}

/**
 * Reads the JSON object or list in a model's text where its meaning is plain: inside prose or a
 * code fence, encoded twice, or with single quotes, bare keys, comments or trailing commas.
 * Returns undefined when there is none, or when it was cut off. Check the shape of what comes back.
 */
export function readLooseJson(text: string): unknown {
  const exact = parseJson(text);
  if (typeof exact === "string") return readLooseJson(exact);
  if (exact !== undefined) return exact;
  const part = bracketedPart(text);
  if (part === undefined) return undefined;
  return parseJson(part) ?? repaired(part);
}

// A policy's paths and values as an operator would say them.
import { isObject } from "../../base/json.ts";
import { type Catalogue, wordFor } from "./catalogue.ts";

/** Settings whose values are the service's own words, not the operator's. */
const CHOICES =
  /(^|\.)(length|mode|fallbackBehavior|severity|redirectPriority|verifiableClaimTypes)$/;
const PATH_IN_TEXT =
  /\b(persona|stageGoals|industryVoices|defaultIndustryVoiceId|hardConstraints|factGate|qualificationPolicy|outputGuards)\b(\.[\w-]+|\.\p{sc=Han}+(?=\.\w)|\[\d+\])*/gu;

function labelsOf(path: string, text: Catalogue): string[] {
  const keys = path.replace(/\[(\d+)\]/g, ".$1").split(".");
  return keys.map((key, at) => {
    if (/^\d+$/.test(key) && at > 1) return `#${Number(key) + 1}`;
    const isVoice = at === 1 && keys[0] === "industryVoices";
    if (isVoice) return key === "default" ? text.values.defaultVoice : key;
    return wordFor(text.settings, key) ?? text.values.otherSetting(key);
  });
}

/** A dotted path in words, without its first `skip` parts. */
export function labelOf(path: string, text: Catalogue, skip = 0): string {
  return labelsOf(path, text).slice(skip).join(" / ");
}

/** A message of the service's, with any path in it put in words. */
export function withLabels(message: string, text: Catalogue): string {
  return message.replace(PATH_IN_TEXT, (path) => labelOf(path, text));
}

/** The value of the setting at `path`, in words and never as JSON. */
export function valueInWords(path: string, value: unknown, text: Catalogue): string {
  if (typeof value === "boolean") return value ? text.values.yes : text.values.no;
  if (Array.isArray(value)) {
    return text.list(value.map((item) => valueInWords(path, item, text))) || text.values.empty;
  }
  if (!isObject(value)) {
    const words = String(value ?? "").trim();
    return (CHOICES.test(path) && wordFor(text.choices, words)) || words || text.values.empty;
  }
  const part = (key: string): string => {
    const inner = `${path}.${key}`;
    return text.pair(labelsOf(inner, text).at(-1)!, valueInWords(inner, value[key], text));
  };
  if (typeof value.rule === "string") return text.aside(value.rule, part("severity"));
  return text.list(Object.keys(value).map(part)) || text.values.empty;
}

/** A code of the service's, which may be followed by `: detail`, in words. */
export function problemInWords(problem: string, text: Catalogue): string {
  const [, code, detail] = /^([a-z_]+)(?:\s*:\s*([^]+))?$/.exec(problem) ?? [];
  if (!code) return problem;
  const words = wordFor(text.problems, code) ?? text.values.otherProblem(code);
  return detail ? text.aside(words, detail) : words;
}

/** A moment in the reader's time zone, to the minute. */
export function timeInWords(time: string | number): string {
  const date = new Date(time);
  const local = new Date(date.getTime() - date.getTimezoneOffset() * 60_000);
  return local.toISOString().slice(0, 16).replace("T", " ");
}

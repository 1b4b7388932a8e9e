// A tenant file: who recruits, and the facts that replies are checked against.
import { choice, fields, flag, list, names, readFields, text } from "../../user_files/fields.ts";
import { parse } from "../../user_files/yaml.ts";
import * as z from "../../core/zod.ts";
import { DAY_MINUTES, type Range } from "./ranges.ts";

const NUMBER = String.raw`(\d{1,3}(?:,\d{3})+|\d+(?:\.\d{1,2})?)`;
const TO = String.raw`\s*(?:[-–—~〜到至]|to)\s*`;
const RANGE = new RegExp(`^${NUMBER}(?:${TO}${NUMBER})?$`);
const HOURS = new RegExp(String.raw`^(\d\d?):([0-5]\d)${TO}(\d\d?):([0-5]\d)$`);

function written(read: (text: string) => Range | undefined, wanted: string): z.ZodType<Range> {
  return z.unknown().transform((value, context) => {
    const scalar = typeof value === "string" || typeof value === "number";
    const range = scalar ? read(String(value).normalize("NFKC").trim()) : undefined;
    if (!range) context.addIssue({ code: "custom", message: `must be ${wanted}` });
    return range ?? z.NEVER;
  });
}

function range(example: string, most = Infinity): z.ZodType<Range> {
  const limit = most === Infinity ? "" : `, at most ${most}`;
  return written((text) => {
    const [, low = "", high = low] = RANGE.exec(text) ?? [];
    const [min, max] = [low, high].map((n) => Number(n.replaceAll(",", ""))) as [number, number];
    return min > 0 && min <= max && max <= most ? { min, max } : undefined;
  }, `a number or a rising range such as ${example}${limit}, with no unit`);
}

/** Minutes since midnight. A span that ends on the next day has a `max` past 24 hours. */
const hours = written((text) => {
  const [, ...parts] = HOURS.exec(text) ?? [];
  const [min, end] = [0, 2].map((at) => Number(parts[at]) * 60 + Number(parts[at + 1])) as [
    number,
    number,
  ];
  if (!(min < DAY_MINUTES && end <= DAY_MINUTES && min !== end)) return undefined;
  return { min, max: end < min ? end + DAY_MINUTES : end };
}, "hours on the 24-hour clock, such as 09:00-15:00");

const pay = range("22-28").optional();

const tenantFields = fields({
  name: text(),
  status: choice(["ready", "disabled"]).default("ready"),
  recruiters: names(text()).refine((all) => all.length > 0, "must name at least one recruiter"),
  jobs: names(text()).default([]),
  shops: list(fields({
    name: text(),
    city: text(),
    district: text().optional(),
    address: text().optional(),
    aliases: names(text()).default([]),
  })).default([]),
  pay: fields({ hour: pay, day: pay, week: pay, month: pay, year: pay }).default({}),
  allowances: list(fields({ name: text(), amount: range("10-15") })).default([]),
  shifts: names(hours).default([]),
  interviews: names(hours).default([]),
  hours_per_day: range("4-6", 24).optional(),
  days_per_week: range("3-5", 7).optional(),
  weekends_off: flag().optional(),
});

export type Tenant = z.output<typeof tenantFields> & { id: string };

/** Reads a tenant file's text. Throws `invalid_file` with every mistake and its line. */
export function parseTenant(id: string, source: string, path: string): Tenant {
  return { id, ...readFields(parse(source, path), tenantFields) };
}

// A tenant file: who recruits, and the facts that replies are checked against.
import { isObject, objectOf } from "../../../base/json.ts";
import * as z from "../../../base/zod.ts";
import { clip } from "../../../base/text/escape.ts";
import {
  choice,
  fields,
  flag,
  list,
  names,
  readFields,
  text,
} from "../../../base/user_files/fields.ts";
import { parse } from "../../../base/user_files/yaml.ts";
import type { Hours, Period, Range } from "./ranges.ts";
import {
  type Allowance,
  amountAsTyped,
  type Payday,
  readAge,
  readAllowance,
  readAmount,
  readCount,
  readHours,
  readPayday,
  readSum,
  readSums,
} from "./values.ts";
import { termsDigest, type WrittenSheet } from "./written.ts";
import { TENANT_WORDS, type TenantWords } from "../../locales/tenant_words.ts";

/** What work is like. A tenant, a shop and a job may each state any of it. */
export interface Terms {
  pay: Partial<Record<Period, Range>>;
  allowances: Allowance[];
  /** As they were typed, such as 包吃 or 不包住. */
  benefits: string[];
  shifts: Hours[];
  interviews: Hours[];
  hours_per_day?: Range;
  days_per_week?: Range;
  weekends_off?: boolean;
  age?: Range;
  payday?: Payday;
}

/** A job, with the terms that are its own. */
export interface Job extends Terms {
  name: string;
}

/** A shop, with the terms that are its own. With no `jobs` it has all of the tenant's. */
export interface Shop extends Terms {
  name: string;
  city?: string;
  district?: string;
  address?: string;
  aliases: string[];
  jobs: Job[];
}

/** An employer. Its terms hold wherever a shop or a job states none. */
export interface Tenant extends Terms {
  id: string;
  name: string;
  status: "ready" | "disabled";
  recruiters: string[];
  jobs: Job[];
  shops: Shop[];
  /** Facts in the operator's own words, a line each. */
  notes: string[];
  /** What the operator wants of every reply, for audits. These are no facts. */
  criteria: string[];
  sheet?: WrittenSheet;
}

function linesIn(text: string): string[] {
  return text.split("\n").map((line) => line.trim()).filter(Boolean);
}

/** `digest` is that of the file's terms as they are now. */
function schemaIn(words: TenantWords, digest: string): z.ZodType<Omit<Tenant, "id">> {
  /** A value that `read` understands. `wanted` says what it must be, for when it does not. */
  function typed<T>(read: (text: string) => T | undefined, wanted: string): z.ZodType<T> {
    return z.unknown().transform((given, context) => {
      const isScalar = typeof given === "string" || typeof given === "number";
      const value = isScalar ? read(String(given)) : undefined;
      if (value !== undefined) return value;
      const message = given === undefined
        ? words.file.missing(wanted)
        : words.file.wrong(wanted, clip(JSON.stringify(given), 60));
      context.addIssue({ code: "custom", message });
      return z.NEVER;
    });
  }

  function payBy(period: Period): z.ZodOptional<z.ZodType<Range>> {
    return typed((given) => {
      const sum = readSum(given);
      return (sum?.period ?? period) === period ? sum?.amount : undefined;
    }, words.wanted.payBy(period)).optional();
  }

  /** `pay: 22元/小时` stands for `pay: { hour: 22元/小时 }`. */
  function byPeriod(given: unknown): unknown {
    const sums = typeof given === "string" ? readSums(given) : undefined;
    if (!sums?.every(({ period }) => period)) return given;
    return Object.fromEntries(
      sums.map(({ period, amount }) => [period, `${amount.min}-${amount.max}`]),
    );
  }

  /** `餐补15元` and `餐补: 15` stand for `{ name: 餐补, amount: 15 }`. */
  function nameAndAmount(given: unknown): unknown {
    const read = typeof given === "string" ? readAllowance(given) : undefined;
    if (read) return { name: read.name, amount: amountAsTyped(read) };
    const [only, other] = isObject(given) ? Object.entries(given) : [];
    const isShort = only && !other && !["name", "amount"].includes(only[0]);
    return isShort ? { name: only[0], amount: only[1] } : given;
  }

  /** A mapping of names to amounts stands for a list of them. */
  function oneByOne(given: unknown): unknown {
    if (!isObject(given) || "name" in given) return given;
    return Object.entries(given).map(([name, amount]) => ({ name, amount }));
  }

  const pay = fields({
    hour: payBy("hour"),
    day: payBy("day"),
    week: payBy("week"),
    month: payBy("month"),
    year: payBy("year"),
  });
  const amount = typed(readAmount, words.wanted.amount);
  const allowance = z.preprocess(nameAndAmount, fields({ name: text(), amount }))
    .transform(({ name, amount }) => ({ name, ...amount }));
  const hours = names(typed(readHours, words.wanted.hours)).transform((spans) => spans.flat());
  const terms = {
    pay: z.preprocess(byPeriod, pay).default({}),
    allowances: z.preprocess(oneByOne, names(allowance)).default([]),
    benefits: names(text()).default([]),
    shifts: hours.default([]),
    interviews: hours.default([]),
    hours_per_day: typed((given) => readCount(given, 24), words.wanted.hoursPerDay).optional(),
    days_per_week: typed((given) => readCount(given, 7), words.wanted.daysPerWeek).optional(),
    weekends_off: flag().optional(),
    age: typed(readAge, words.wanted.age).optional(),
    payday: typed(readPayday, words.wanted.payday).optional(),
  };
  const named = (given: unknown): unknown => isObject(given) ? given : { name: given };
  const jobs = names(z.preprocess(named, fields({ name: text(), ...terms }))).default([]);
  const shop = fields({
    name: text(),
    city: text().optional(),
    district: text().optional(),
    address: text().optional(),
    aliases: names(text()).default([]),
    jobs,
    ...terms,
  });
  /** YAML reads the note `加班: 20元` as a mapping. */
  function asLines(given: unknown): unknown {
    if (Array.isArray(given)) return given.flatMap(asLines);
    if (!isObject(given)) return [given];
    return Object.entries(given).map(([subject, said]) =>
      typeof said === "object" ? said : `${subject}: ${said}`
    );
  }
  const notes = z.preprocess(asLines, list(text({ blank: true })))
    .transform((all) => all.flatMap(linesIn));
  const sheet = fields({ read_as: text(), rows: text() })
    .transform(({ read_as, rows }) => ({ lines: linesIn(rows), isOutdated: read_as !== digest }));
  return fields({
    name: text(),
    status: choice(["ready", "disabled"]).default("ready"),
    recruiters: names(text()).refine((all) => all.length > 0, words.noRecruiter),
    jobs,
    shops: list(shop).default([]),
    notes: notes.default([]),
    criteria: notes.default([]),
    sheet: sheet.optional(),
    ...terms,
  });
}

/** Reads a tenant file's text. Throws `invalid_file` with every mistake and its line. */
export function parseTenant(
  id: string,
  source: string,
  path: string,
  words: TenantWords = TENANT_WORDS.en,
): Tenant {
  const file = parse(source, path, { words: words.file });
  const digest = termsDigest(objectOf(file.attrs));
  return { id, ...readFields(file, schemaIn(words, digest)) };
}

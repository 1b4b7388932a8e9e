// A tenant's facts as a model, or a program, is shown them.
import { plain } from "../facts/claim.ts";
import { namesOf } from "../facts/names.ts";
import { enAgeLimit } from "../../locales/en/authority.ts";
import { type Opening, openingsOf } from "./openings.ts";
import { PERIODS, showHours, showRange } from "./ranges.ts";
import { sharedAndOwn, type Term } from "./shown_terms.ts";
import type { Shop, Tenant } from "./tenant.ts";
import { cellsOf, lineOf } from "./written.ts";

/** A large chain would fill a small model's window, so a prompt gives this many shops in full. */
const MAX_SHOPS = 20;
const EDITED_SINCE = "The rows above are older than the terms below. Where they differ, only the " +
  "terms are true, and a shop or job that the terms lack is gone.";

function termsOf(opening: Opening): Record<Term, unknown> {
  const { pay, hours_per_day: hours, days_per_week: days, age } = opening;
  const filled = (items: string[]): string[] | undefined => items.length > 0 ? items : undefined;
  return {
    pay: filled(
      PERIODS.flatMap((period) =>
        pay[period] ? `${showRange(pay[period])} yuan per ${period}` : []
      ),
    ),
    allowances: filled(
      opening.allowances.map(({ name, amount, per }) =>
        `${name}: ${showRange(amount)} yuan${per ? ` per ${per}` : ""}`
      ),
    ),
    benefits: filled(opening.benefits),
    shifts: filled(opening.shifts.map(showHours)),
    interviews: filled(opening.interviews.map(showHours)),
    hours_per_day: hours && showRange(hours),
    days_per_week: days && showRange(days),
    weekends_off: opening.weekends_off,
    age: age && enAgeLimit(age),
    payday: opening.payday?.text,
  };
}

function placeOf({ name, city, district, address, aliases }: Shop): object {
  return { name, city, district, address, aliases: aliases.length > 0 ? aliases : undefined };
}

/** The shops that `texts` name, the most exactly named first, and then the others. */
function byRelevance(tenant: Tenant, texts: string[]): Shop[] {
  const { places, anyPlace } = namesOf(tenant);
  const names = new Set(plain(texts.join("\n")).match(anyPlace));
  const named = [...names].map((name) => [...places.get(name)!]).sort((a, b) =>
    a.length - b.length
  );
  return [...new Set([...named.flat(), ...tenant.shops])];
}

/** Each value after its name, as in a row of a sheet. */
function recordLine(record: object): string {
  const stated = Object.entries(record).filter(([, value]) => value !== undefined);
  return lineOf(stated.map(([heading, value]) => ({ heading, value: [value].flat().join(", ") })));
}

/** What holds everywhere, said once, and then each job at these shops. */
function termLines(tenant: Tenant, isShown: (shop: Shop | undefined) => boolean): string[] {
  const openings = openingsOf(tenant);
  const { shared, own } = sharedAndOwn(openings.map(termsOf));
  const jobs = openings.flatMap(({ shop, job }, at) =>
    isShown(shop) ? [recordLine({ ...shop && placeOf(shop), job, ...own[at] })] : []
  );
  return [`For every shop and job: ${recordLine(shared)}`, ...jobs.filter(Boolean)];
}

/** The facts for a prompt about `texts`, as lines that a model can quote. */
export function factSheet(tenant: Tenant, texts: string[]): string[] {
  const { sheet, notes } = tenant;
  const ranked = tenant.shops.length > MAX_SHOPS ? byRelevance(tenant, texts) : tenant.shops;
  const [shown, leftOut] = [ranked.slice(0, MAX_SHOPS), ranked.slice(MAX_SHOPS)];
  const hidden = new Set(leftOut.map(({ name }) => name));
  for (const { name } of shown) hidden.delete(name);
  const rows = sheet?.lines.filter((line) => !cellsOf(line).some(({ value }) => hidden.has(value)));

  const lines = [`Employer: ${tenant.name}`, ...rows ?? []];
  if (sheet?.isOutdated) lines.push(EDITED_SINCE);
  // Terms are only a reading of the sheet, so they add nothing until someone edits them.
  if (!sheet || sheet.isOutdated) {
    lines.push(...termLines(tenant, (shop) => !shop || shown.includes(shop)));
  }
  if (leftOut.length > 0) lines.push(`${leftOut.length} more shops are not shown.`);
  return notes.length > 0 ? [...lines, "The employer's notes:", ...notes] : lines;
}

/** Every job at every shop, each with all of its terms. */
export function openingsAsJson(tenant: Tenant): object[] {
  return openingsOf(tenant).map((opening) => ({
    shop: opening.shop && placeOf(opening.shop),
    job: opening.job,
    ...termsOf(opening),
  }));
}

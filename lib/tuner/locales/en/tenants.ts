import { FILE_WORDS } from "../../../base/user_files/file_words.ts";
import { TABLE_WORDS } from "../../../base/user_files/tables/words.ts";
import type { zhTenants } from "../zh/tenants.ts";

const EN_PAY = {
  hour: "an hour, such as 22-28",
  day: "a day, such as 150-200",
  week: "a week, such as 900-1200",
  month: "a month, such as 4000-5500",
  year: "a year, such as 60k-80k",
};

/** What is said about tenant files and sheets of shops, in English. */
export const enTenants: typeof zhTenants = {
  file: FILE_WORDS,
  table: TABLE_WORDS,

  labels: {
    shop: "Shop",
    aliases: "Other names",
    city: "City",
    district: "District",
    address: "Address",
    job: "Job",
    employment: "Part or full time",
    pay: "Pay",
    allowances: "Allowances",
    benefits: "Benefits",
    shifts: "Shifts",
    interviews: "Interviews",
    hours_per_day: "Hours a day",
    days_per_week: "Days a week",
    weekends_off: "Weekends off",
    rest: "Days off",
    age: "Age",
    payday: "Pay day",
  },
  periods: {
    hour: "Hourly pay",
    day: "Daily pay",
    week: "Weekly pay",
    month: "Monthly pay",
    year: "Yearly pay",
  },
  yesOrNo: (yes) => yes ? "yes" : "no",

  wanted: {
    payBy: (period) => `a sum or a rising range in yuan ${EN_PAY[period]}`,
    pay: "pay in yuan with its period, such as 22-26/hour or 4000-5500/month",
    amount: "a sum in yuan, such as 15 or 10-15",
    hours: "hours on the 24-hour clock, such as 09:00-15:00",
    hoursPerDay: "at most 24 hours, such as 4-6",
    daysPerWeek: "at most 7 days, such as 3-5",
    rest: "days off, such as 月休4天, 单休 or 做五休二",
    age: "a range of ages, such as 18-50, 18+ or any",
    payday: "a pay day, such as monthly on the 15th, weekly or daily",
  },
  noRecruiter: "must name at least one recruiter",
  twinFile: (twin) => `${twin} is the same tenant: keep one file`,
  badId: "the file's name is the tenant's id: use only a-z, digits, - and _",

  noShopColumn: 'no headings were found: give the column that names the shops the heading "Shop"',
  noSheet: (name, names) => `there is no sheet "${name}": the workbook has ${names}`,
  noRows: "there are no shops below the headings",
  noShopName: "the shop's name is missing",
  failedFormula: (error) => `its formula failed with ${error}: fix it, or type the value`,
  onlyOneEnd: "only one end of the hours or the range is given: fill in the other",
  differsFromRow: (row, other) =>
    `row ${row} gives "${other}" for the same shop: make them agree, or give the shops different names`,
  tooManyShops: "the tenant file would be over its limit of 256 KiB: make a tenant for each region",
  fileComment:
    "A reply may state only these facts. A shop's or job's own terms win over those above.",

  imported: (name, shops, openings) => `Imported "${name}". Shops: ${shops}. Jobs: ${openings}.`,
  wouldImport: (name, shops, openings) =>
    `"${name}" can be imported. Shops: ${shops}. Jobs: ${openings}. Nothing was written.`,
  columnHeadings: ["Column", "Heading", "Read as", "For example"],
  notRead: "kept as written",
  skippedRows: (rows) => `Kept as written, being totals or notes: row ${rows}.`,
  skippedSheet: (name) => `The sheet "${name}" has no headings for shops, and was not read.`,
  sheetOfNotes: (name) => `The sheet "${name}" has no headings for shops, and is kept as notes.`,
  keptAsWritten: "The whole sheet is kept as written. A model is shown every column, and a reply " +
    "may quote it: first delete any that candidates must not hear of.",
  sheetNotKept:
    "The sheet is too large to keep as written, so only the terms read from it count. " +
    "Make a tenant for each region.",
  sheetComment: "The sheet as imported, for the model. Terms that you edit above win over it. " +
    "Put other facts under notes:.",
  notes: "Notes",
  asWritten: "The sheet as written",
  sheetOutdated: "The terms above were edited after the import, and win where the two differ.",
  cellsWithNoFigure: (places) =>
    `No term could be read from these cells, which are only kept as written: ${places}`,
  payBySize:
    "Some pay has no unit. Up to 80 yuan was read as hourly, and from 1500 as monthly: check it.",
  lacking: (terms) =>
    `Not given yet: ${terms}. What a reply says of these cannot be confirmed. ` +
    "Add a column and import again, or add them to the tenant file.",
  savedAt: (path) => `Tenant file: ${path}`,
  carriedOver: (keys) => `Carried over from the old file: ${keys}. Check that they still hold.`,
  keptOld: (path) => `The file that was there is kept as ${path}`,
  nextStep: (command) => `Next: ${command}`,

  needsFlag: (flag) => `${flag} is needed`,
  badIdFlag: (id) =>
    `"${id}" cannot be a tenant's id: use up to 64 letters, digits, - and _, as in maple-bakery`,
  exists: (path) => `${path} exists, and was left alone: add --force to replace it`,
  recruiterTaken: (name, id) =>
    `the recruiter "${name}" belongs to the tenant "${id}": a recruiter can have only one`,
  cannotWrite: (path, cause) => `cannot write ${path}: ${cause}`,
  created: (name) => `Created the tenant "${name}". Open its file, and fill in shops and terms.`,
  noTenant: (id, fix) => `there is no tenant "${id}": ${fix}`,
  sound: (id, shops) => `${id}: no mistakes. Shops: ${shops}.`,
  listHeadings: ["Id", "Name", "Shops", "Recruiters", "Status"],
  statuses: { ready: "ready", disabled: "disabled", broken: "file has mistakes" },
  recruiters: (names) => `Recruiters: ${names}`,
  everywhere: "The same for every shop and job",
  byShop: "By shop and job",
  places: "Where the shops are",
  replyPasses: (claims) => `The fact check passes. Claims read: ${claims}.`,
  rulesOnly: "No model is set: only sums, times, places and benefits in common wordings were " +
    "checked. Other promises are missed.",
  replyUnchecked: (cause) => `The fact check did not finish, which is no pass: ${cause}`,
  replyNeedsTenant:
    "name the tenant to check against, as in: countersign tenant check demo --reply …",
  replyFails: "The fact check fails.",
  issueHeadings: ["The reply says", "Result", "The shop facts"],
  verdicts: {
    contradicted: "contradicted",
    unsupported: "unsupported",
    noted: "cannot be checked; does not block",
  },

  starter: `# Remove the # before a line to use it. A reply may state only the facts given here.
# pay:
#   hour: 22-26
#   month: 4000-5500
# allowances: meal allowance 15, attendance bonus 200
# benefits: staff meals, no accommodation
# shifts: 09:00-14:00, 17:00-22:00
# interviews: 14:00-17:00
# age: 18-50
# payday: monthly on the 15th
# notes: |
#   Probation lasts one month, on full pay.
# shops:
#   - name: Riverside
#     city: Chengdu
#     address: 1 Renmin Road
#     jobs:
#       - name: Waiter
#         pay: 24-28/hour
`,
};

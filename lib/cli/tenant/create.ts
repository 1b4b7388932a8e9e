// `countersign tenant import` and `countersign tenant init`.
import { join, resolve } from "node:path";
import { tenantListings } from "../../app/tenants.ts";
import { lackingBlocks } from "../../tuner/authority/tenants/blocks.ts";
import { isTenantId } from "../../tuner/authority/tenants/folder.ts";
import { openingsOf } from "../../tuner/authority/tenants/openings.ts";
import { saveTenantFile, writtenByHand } from "../../tuner/authority/tenants/save.ts";
import {
  type Identity,
  importSheets,
  type SheetImport,
} from "../../tuner/authority/tenants/sheet/import.ts";
import { parseTenant } from "../../tuner/authority/tenants/tenant.ts";
import { TENANT_WORDS, type TenantWords } from "../../tuner/locales/tenant_words.ts";
import { type Text, textFor } from "../../tuner/locales/authority_words.ts";
import { countersignHome } from "../../base/env.ts";
import { CountersignError } from "../../base/errors.ts";
import type { Block } from "../../base/text/blocks.ts";
import { clip, oneLine } from "../../base/text/escape.ts";
import { invalidFile } from "../../base/user_files/problems.ts";
import { readSheets, type Sheet } from "../../base/user_files/tables/read.ts";
import { stringify } from "../../base/user_files/yaml.ts";
import { command, EXIT, JSON_OPTION, usageError } from "../command.ts";
import { type Host, show, showJson } from "../host.ts";

/** Far more than fit into a tenant file, so that a longer sheet is refused before it is read. */
const MAX_ROWS = 20_000;
const MAX_ID_LENGTH = 64;
const MAX_EXAMPLE_LENGTH = 60;

const IDENTITY_OPTIONS = {
  id: { value: "ID", help: "the tenant's id: letters, digits, - and _" },
  name: { value: "NAME", help: "the employer's name" },
  recruiter: { value: "NAME", multiple: true, help: "a BOSS Zhipin username; may be repeated" },
  force: { help: "replace the tenant's file, and keep a copy of the old one" },
} as const;

interface IdentityFlags {
  id: string | undefined;
  name: string | undefined;
  recruiter: string[];
  force: boolean;
}

/** Where a new tenant's file goes, and who the tenant is. */
interface Target {
  id: string;
  identity: Identity;
  path: string;
}

async function targetOf(flags: IdentityFlags, host: Host, words: TenantWords): Promise<Target> {
  const id = flags.id?.trim().toLowerCase();
  const recruiters = flags.recruiter.flatMap((names) => names.split(/[,，、;；]/))
    .map((name) => name.trim()).filter(Boolean);
  if (!id) throw usageError(words.needsFlag("--id"));
  if (!isTenantId(id) || id.length > MAX_ID_LENGTH) {
    throw usageError(words.badIdFlag(clip(oneLine(id), MAX_ID_LENGTH)));
  }
  if (!flags.name) throw usageError(words.needsFlag("--name"));
  if (recruiters.length === 0) throw usageError(words.needsFlag("--recruiter"));

  const listings = await tenantListings(host.env);
  for (const listing of listings) {
    const isRival = listing.id !== id && "tenant" in listing && listing.tenant.status === "ready";
    const taken = isRival && recruiters.find((name) => listing.tenant.recruiters.includes(name));
    if (!taken) continue;
    throw new CountersignError(
      "refused",
      "recruiter_taken",
      words.recruiterTaken(taken, listing.id),
    );
  }
  const existing = listings.find((listing) => listing.id === id)?.path;
  return {
    id,
    identity: { name: flags.name.trim(), recruiters: [...new Set(recruiters)] },
    path: existing ?? join(countersignHome(host.env), "tenants", `${id}.yaml`),
  };
}

/** Paths and commands go on lines of their own, unwrapped, so that they can be copied. */
function showWhere(host: Host, lines: (string | undefined)[]): void {
  host.stdout.write(`\n${lines.filter((line) => line !== undefined).map(oneLine).join("\n")}\n`);
}

function chosen(sheets: Sheet[], name: string | undefined, path: string, text: Text): Sheet[] {
  const named = sheets.filter((sheet) => name === undefined || sheet.name.trim() === name.trim());
  if (named.length > 0 || name === undefined) return named;
  const message = TENANT_WORDS[text.locale].noSheet(
    name,
    text.list(sheets.map((each) => each.name)),
  );
  throw invalidFile({ path, message });
}

function readingBlocks({ sheets, notes }: SheetImport, words: TenantWords): Block[] {
  const tables = sheets.flatMap(({ name, columns }): Block[] => {
    const rows = columns.map((
      { letter, heading, readAs, example },
    ) => [letter, heading, readAs ?? words.notRead, clip(example, MAX_EXAMPLE_LENGTH)]);
    const table = { columns: words.columnHeadings, rows };
    return sheets.length > 1 ? [{ heading: name }, table] : [table];
  });
  return [...tables, ...notes.map((text): Block => ({ text, tone: "warning" }))];
}

/** `countersign tenant import`. */
export const importTenant = command({
  args: ["FILE"],
  options: {
    ...IDENTITY_OPTIONS,
    sheet: { value: "NAME", help: "read only this sheet of a workbook" },
    encoding: { value: "NAME", help: "the encoding of a CSV file, such as gbk (default: UTF-8)" },
    "dry-run": { help: "show how the sheet is read, and write nothing" },
    ...JSON_OPTION,
  },
  about: "Each row is one job at one shop. A sheet with a mistake imports nothing.",
  example: "countersign tenant import shops.xlsx --id maple --name 枫叶烘焙 --recruiter maple-hr",
  async run(flags, [file = ""], host) {
    const text = textFor(host.env);
    const words = TENANT_WORDS[text.locale];
    const target = await targetOf(flags, host, words);
    const { id, path, identity } = target;
    const options = {
      words: words.table,
      encoding: flags.encoding,
      shownAs: file,
      mostRows: MAX_ROWS,
    };
    const sheets = await readSheets(resolve(host.cwd, file), options);
    const kept = await writtenByHand(path);
    const read = chosen(sheets, flags.sheet, file, text);
    const imported = importSheets(read, { ...identity, ...kept }, file, text);
    const keptKeys = Object.keys(kept);
    if (keptKeys.length > 0) imported.notes.push(words.carriedOver(keptKeys.join(", ")));
    // Reading the new file back shows that the authority will be able to.
    const tenant = parseTenant(id, imported.source, path, words);
    const saved = !flags["dry-run"];
    const newFile = { path, source: imported.source, replace: flags.force };
    const backup = saved ? await saveTenantFile(newFile, words) : undefined;

    const shops = tenant.shops.length;
    const jobs = openingsOf(tenant).length;
    if (flags.json) {
      const { sheets, notes } = imported;
      showJson(host, { id, path, saved, backup, shops, jobs, sheets, notes });
      return EXIT.done;
    }
    const verdict = saved ? words.imported : words.wouldImport;
    show(host, [
      { text: verdict(tenant.name, shops, jobs), tone: "good" },
      ...readingBlocks(imported, words),
      ...lackingBlocks(tenant, text),
    ]);
    if (!saved) return EXIT.done;
    showWhere(host, [
      words.savedAt(path),
      backup && words.keptOld(backup),
      words.nextStep(`countersign tenant show ${id}`),
    ]);
    return EXIT.done;
  },
});

/** `countersign tenant init`. */
export const initTenant = command({
  args: ["[ID]"],
  options: { ...IDENTITY_OPTIONS, ...JSON_OPTION },
  about: "The name defaults to the id, and the recruiter to ID-recruiter.",
  example: "countersign tenant init --id maple --name 枫叶烘焙 --recruiter maple-hr",
  async run(flags, [argument], host) {
    const words = TENANT_WORDS[textFor(host.env).locale];
    const given = flags.id ?? argument;
    const target = await targetOf(
      {
        id: given,
        name: flags.name ?? given,
        recruiter: flags.recruiter.length > 0 ? flags.recruiter : [`${given}-recruiter`],
        force: flags.force,
      },
      host,
      words,
    );
    const { id, path, identity } = target;
    const source = `${stringify(identity)}\n${words.starter}`;
    const backup = await saveTenantFile({ path, source, replace: flags.force }, words);
    if (flags.json) {
      showJson(host, { id, path, saved: true, backup });
      return EXIT.done;
    }
    show(host, [{ text: words.created(identity.name), tone: "good" }]);
    showWhere(host, [
      words.savedAt(path),
      backup && words.keptOld(backup),
      words.nextStep(`countersign tenant check ${id}`),
    ]);
    return EXIT.done;
  },
});

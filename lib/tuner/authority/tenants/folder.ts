import { readdir } from "node:fs/promises";
import { basename, join } from "node:path";
import { CountersignError } from "../../../base/errors.ts";
import { invalidFile } from "../../../base/user_files/problems.ts";
import { readUserFile } from "../../../base/user_files/text_file.ts";
import { unlessMissing } from "../../../platform/whole_file.ts";
import { parseTenant, type Tenant } from "./tenant.ts";
import { TENANT_WORDS, type TenantWords } from "../../locales/tenant_words.ts";

/** The tenant that is there at first use. A file `demo.yaml` takes its place. */
const DEMO = `
name: 青禾茶饮（演示）
recruiters: demo-recruiter
jobs: 店员, 调茶师
shops:
  - name: 徐家汇店
    city: 上海
    district: 徐汇区
    address: 漕溪北路88号
    aliases: Xujiahui, North Caoxi Road
  - name: 五角场店
    city: 上海
    district: 杨浦区
    address: 淞沪路77号
    aliases: Wujiaochang, Songhu Road
  - name: 湖滨店
    city: 杭州
    district: 上城区
    address: 延安路258号
    aliases: Hubin, Yan'an Road, Shangcheng District
pay: { hour: 22-28 }
shifts: 09:00-15:00, 15:00-21:00
interviews: 14:00-17:00
hours_per_day: 6
days_per_week: 3-5
weekends_off: false
`;

/** A tenant, or what is wrong with its file. One broken file leaves the other tenants usable. */
export type Listing =
  & { id: string; path: string | undefined }
  & ({ tenant: Tenant } | { problem: string });

/** Whether a text can be a tenant's id, which is also its file's name. */
export function isTenantId(id: string): boolean {
  return /^[a-z\d][a-z\d_-]*$/.test(id);
}

/** The last tenant parsed from each path. Every request reads the file, and parsing is the slow part. */
const parsed = new Map<string, { source: string; tenant: Tenant }>();

function tenantIn(id: string, source: string, path: string, words: TenantWords): Tenant {
  if (parsed.get(path)?.source !== source) {
    parsed.set(path, { source, tenant: parseTenant(id, source, path, words) });
  }
  return parsed.get(path)!.tenant;
}

async function load(id: string, paths: string[], words: TenantWords): Promise<Listing> {
  const [path, twin] = paths;
  if (path === undefined) return { id, path, tenant: tenantIn(id, DEMO, "", words) };
  try {
    if (twin) throw invalidFile({ path, message: words.twinFile(twin) });
    if (!isTenantId(id)) throw invalidFile({ path, message: words.badId });
    const source = await readUserFile(path, path, words.file);
    return { id, path, tenant: tenantIn(id, source, path, words) };
  } catch (error) {
    if (error instanceof CountersignError) return { id, path, problem: error.message };
    throw error;
  }
}

async function filesIn(folder: string): Promise<string[]> {
  const names = await unlessMissing(readdir(folder)) ?? [];
  return names.sort().map((name) => join(folder, name));
}

/** The tenants in `folder` and the demo, sorted by id; or just the one called `only`. */
export async function listTenants(
  folder: string | undefined,
  only?: string,
  words: TenantWords = TENANT_WORDS.en,
): Promise<Listing[]> {
  const pathsById = new Map<string, string[]>([["demo", []]]);
  for (const path of folder === undefined ? [] : await filesIn(folder)) {
    const id = /^([^.].*)\.ya?ml$/.exec(basename(path).toLowerCase())?.[1];
    if (id) pathsById.set(id, [...pathsById.get(id) ?? [], path]);
  }
  const ids = [...pathsById.keys()].filter((id) => only === undefined || id === only).sort();
  return await Promise.all(ids.map((id) => load(id, pathsById.get(id)!, words)));
}

import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { codeOf, CountersignError } from "../../core/errors.ts";
import { invalidFile } from "../../user_files/problems.ts";
import { readUserFile } from "../../user_files/text_file.ts";
import { parseTenant, type Tenant } from "./tenant.ts";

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
export type Listing = { id: string; tenant: Tenant } | { id: string; problem: string };

async function load(id: string, paths: string[]): Promise<Listing> {
  const [path, twin] = paths;
  try {
    if (path === undefined) return { id, tenant: parseTenant(id, DEMO, "demo.yaml") };
    if (twin) throw invalidFile({ path, message: `${twin} is the same tenant: keep one file` });
    if (!/^[a-z\d][a-z\d_-]*$/.test(id)) {
      const message = "the file's name is the tenant's id: use only a-z, digits, - and _";
      throw invalidFile({ path, message });
    }
    return { id, tenant: parseTenant(id, await readUserFile(path), path) };
  } catch (error) {
    if (error instanceof CountersignError) return { id, problem: error.message };
    throw error;
  }
}

/** The tenants in `folder` and the demo, sorted by id; or just the one called `only`. */
export async function listTenants(folder: string | undefined, only?: string): Promise<Listing[]> {
  const files = new Map<string, string[]>([["demo", []]]);
  const names = folder === undefined ? [] : await readdir(folder).catch((error) => {
    if (codeOf(error) === "ENOENT") return [];
    throw error;
  });
  for (const name of names.sort()) {
    const id = /^([^.].*)\.ya?ml$/.exec(name.toLowerCase())?.[1];
    if (id) files.set(id, [...files.get(id) ?? [], join(folder!, name)]);
  }
  const ids = [...files.keys()].filter((id) => only === undefined || id === only).sort();
  return await Promise.all(ids.map((id) => load(id, files.get(id)!)));
}

// An operator at the command line, in the test's own process.
import assert from "node:assert/strict";
import { inProcess } from "./in_process.ts";
import { scratch } from "./scratch.ts";

/** A sheet of two shops that pay `pay` by the hour. */
export const shopsCsv = (pay = "22-26元/小时") =>
  [
    "门店一览,,,,,,,",
    "门店,城市,地址,岗位,时薪,班次,福利,年龄",
    `湖滨店,杭州,延安路12号,店员,${pay},9点-14点,包吃不包住,18-50岁`,
    ",,,,,,,",
    `城西店,杭州,文二西路8号,店员,${pay},17:00-22:00,包吃不包住,18-50岁`,
  ].join("\r\n");

const ASKED = [
  "工资多少",
  "包吃住吗",
  "还招人吗",
  "可以加微信吗",
  "没经验能做吗",
  "什么时候面试",
  "入职要带什么",
];

/** `count` different questions, spread over the stages. */
export const manyQuestions = (count) =>
  Array.from({ length: count }, (_, at) => `${ASKED[at % ASKED.length]}，我排第${at + 1}位`);

/**
 * Use as `using o = operator()`. `o.run` takes a command line, or its words. `o.ok` also requires
 * exit code 0. Commands go to the embedded authority, unless `env` names another.
 */
export function operator(env = {}) {
  const s = scratch();
  const o = {
    s,
    env: { USER: "lin", REPLY_AUTHORITY_URL: "local", ...env },
    run: (line, more) =>
      inProcess(s, Array.isArray(line) ? line : line.split(" "), { env: { ...o.env, ...more } }),
    async ok(line, more) {
      const result = await o.run(line, more);
      assert.equal(result.code, 0, `${line}\n${result.stdout}\n${result.stderr}`);
      return result;
    },
    /** Writes a change's file and runs `tune` on it with --yes and --json. */
    tune(yaml, flags = "") {
      s.write({ "change.yaml": `原因: 试试\n${yaml}\n` });
      return o.run(`tune change.yaml --yes --json ${flags}`.trim());
    },
    policy: async (tenant = "demo") => (await o.ok(`policy --tenant ${tenant} --json`)).json.policy,
    banned: async (tenant) => (await o.policy(tenant)).industryVoices.default.tabooPhrases,
    history: async (flags = "") => (await o.ok(`history --json ${flags}`.trim())).json.entries,
    [Symbol.dispose]: s[Symbol.dispose],
  };
  return o;
}

// The help of the commands that operators use, in Chinese.
import { zhFiles } from "./files.ts";

const JSON_FLAG = { json: "输出 JSON，供程序读取" };
const LOCAL = { local: "使用本机的策略服务，不连 REPLY_AUTHORITY_URL" };
const TENANT = { ...LOCAL, ...JSON_FLAG, tenant: "租户（默认：招聘账号所属的，或唯一可用的那个）" };
const AGENT = {
  "approval-dir": "助手的 REPLY_POLICY_TUNER_APPROVAL_DIR",
  "gate-dir": "助手的 REPLY_POLICY_TUNER_EVALUATE_GATE_DIR",
  home: "助手的 COUNTERSIGN_HOME",
  store: "助手的 COUNTERSIGN_STORE",
  locale: "zh 或 en（默认：REPLY_POLICY_TUNER_LOCALE）",
  "ask-password": "询问这个存储的密码",
};
const BY = { by: "您的名字，记入历史（默认：登录名）" };
const ENCODING = { encoding: "文本文件的编码，例如 gbk（默认：UTF-8）" };
const IDENTITY = {
  ...JSON_FLAG,
  id: "租户的编号：字母、数字、- 和 _",
  name: "用人单位的名称",
  recruiter: "BOSS 直聘的招聘账号，可以写多个",
  force: "覆盖已有的租户文件，旧文件会留一份副本",
};

const COMMANDS = {
  "": {
    summary: "每个修改都要先通过独立的检查，才会生效",
    about: "For English, set REPLY_POLICY_TUNER_LOCALE=en.",
  },
  tune: {
    summary: "修改回复策略：预览、评估、确认、保存",
    about:
      "FILE 是修改文件（YAML），写明原因、要改什么（修改、新增、删去），以及最多 3 个用例。\n" +
      "评估前和保存前各问您一次。不在终端里运行又没有 --yes 时，不会保存。",
    options: {
      ...TENANT,
      ...BY,
      tenant: "租户，多个写成 a,b（默认：招聘账号所属的）",
      recruiter: "用哪个招聘账号回复；多个租户时每个写一个",
      undo: "撤销一次修改：把 FILE 换成记录的编号，不写则撤销最近一次",
      "all-cases": "先重放全部导入的问题，出现新问题就不保存",
      yes: "两次都回答“是”",
    },
  },
  policy: {
    summary: "查看一个租户现在的回复策略",
    about: "PART 是策略的一部分，例如 硬性规则。这里显示的名称都可以直接写进修改文件。",
    options: TENANT,
  },
  audit: {
    summary: "回复体检：找出机器人哪里答得不好",
    about: "FILE 是带有机器人回复的聊天记录。不写 FILE 时，用现在的策略重放导入的问题。\n" +
      "有回复说法不实或违反规则时，退出码是 1。按 Ctrl-C 停下后，再运行会接着做。",
    options: {
      ...TENANT,
      ...ENCODING,
      recruiter: "用哪个招聘账号回复；有 FILE 时是招聘方在里面的名字，多个写成 a,b",
      criteria: "您对回复的要求，一个文本文件，每行一条",
      column: "消息在哪一列：列名或列的字母",
      restart: "从头开始，不接着上次没做完的",
      show: "查看以前的一次体检",
      format: "text、json 或 html；html 是可以打印和转发的网页",
    },
  },
  improve: {
    summary: "为体检里最严重的问题起草一个修改，不保存",
    about: "ID 是体检的编号，不写则用最近一次。模型起草后，会在它没见过的对话上试用。\n" +
      "结果是一个普通的修改文件，要用 tune 评估并确认才会生效。",
    options: {
      ...TENANT,
      recruiter: "用哪个招聘账号回复",
      group: "解决体检里的第几类问题（默认：1）",
      rounds: "最多起草几轮（默认：3）",
      out: "修改文件的名字；证据会写在它旁边",
    },
  },
  replay: {
    summary: "看一个修改对全部导入的问题有什么影响，不保存",
    about: "FILE 是修改文件，和 tune 用的一样。每个问题在修改前后各回答一次。\n" +
      "按 Ctrl-C 停下后，再运行同一条命令会接着做。",
    options: {
      ...TENANT,
      recruiter: "用哪个招聘账号回复",
      restart: "从头开始，不接着上次没做完的",
      show: "查看以前的一次结果，这时不写 FILE",
      format: "text、json、csv 或 html；csv 里有每一条回复，html 是可以转发的网页",
    },
  },
  history: {
    summary: "查看一个租户的评估、拒绝和保存记录",
    about: "写上一条记录的编号（ID），可以看到它的每项检查和每个用例的回复。",
    options: {
      ...TENANT,
      limit: "列出几条，最新的在前（默认：10 条；给了日期则是那段时间的全部）",
      since: "从这一天起，例如 2026-11-03；7d 表示 7 天前",
      until: "到这一天结束为止",
      format: "text、json 或 html；html 是带有全部证据的网页，可以转发和打印",
    },
  },
  approve: {
    summary: "批准或拒绝等待您确认的修改",
    about: "管理员开启本人批准后，助手的修改要在这里批准才能保存。\n" +
      "助手会给出完整的命令，照着粘贴即可。没有 --yes。",
    options: {
      ...BY,
      reject: "直接拒绝 ID 这一项，已批准但还没保存的也可以",
      reason: "拒绝的理由，会记入历史并告诉助手",
      ...AGENT,
      json: "把等待中的操作输出为 JSON，不作决定",
    },
  },
  console: {
    summary: "在浏览器里审批修改，查看历史和重放结果",
    about: "第一行输出是链接，里面有每次启动都不同的口令，请不要转发。按 Ctrl-C 结束。",
    options: {
      ...LOCAL,
      port: "127.0.0.1 上的端口（默认：任选一个空闲的）",
      ...AGENT,
      "no-open": "只显示链接，不打开浏览器",
    },
  },
  cases: { summary: "一个租户保存的用例和导入的问题" },
  "cases list": {
    summary: "列出保存的用例",
    options: { ...TENANT, imported: "改为列出导入的问题" },
  },
  "cases add": {
    summary: "保存 YAML 文件里的用例",
    about: "FILE 里每行一个问题，以“- ”开头。用例也可以写明 候选人问、此前的对话、必须说、不能说。",
    options: TENANT,
  },
  "cases import": {
    summary: "从聊天记录导入候选人的问题，供重放使用",
    about: "FILE 是 xlsx、CSV，或每行一个问题的文本。每个租户最多保留 2000 个。\n" +
      "重复的会去掉，电话和证件号会隐去。",
    options: {
      ...TENANT,
      ...ENCODING,
      column: "问题在哪一列：写列名或列的字母",
      recruiter: "招聘方在记录里用的名字，可以写多次",
      replace: "丢掉以前导入的问题",
    },
  },
  "cases remove": { summary: "删除保存的用例或导入的问题", options: TENANT },
  tenant: { summary: "租户的门店资料：从表格导入、检查、查看" },
  "tenant import": {
    summary: "用门店表格（xlsx 或 CSV）建立租户",
    about: "每行是一家门店的一个岗位。表格里有错时，什么都不会导入。",
    options: {
      ...IDENTITY,
      ...ENCODING,
      sheet: "只读取这一张工作表",
      "dry-run": "只显示表格会怎样读取，不写入",
    },
  },
  "tenant init": {
    summary: "生成一个租户文件，供手工填写",
    about: "名称默认和编号相同，招聘账号默认是 编号-recruiter。",
    options: IDENTITY,
  },
  "tenant check": {
    summary: "找出租户文件里的错误，或对一条回复做事实核对",
    about: "不写租户则检查全部。文件有错时退出码是 2，回复不属实时是 1。",
    options: { ...JSON_FLAG, reply: "用这个租户的资料核对这条回复；连接了模型就由模型核对" },
  },
  "tenant list": { summary: "列出本机的租户", options: JSON_FLAG },
  "tenant show": { summary: "查看事实核对所依据的门店资料", options: JSON_FLAG },
  tool: { summary: "调用一个工具（供程序使用，英文）" },
  mcp: { summary: "通过 MCP 向助手提供工具（英文）" },
  authority: { summary: "本机的策略服务（供管理员使用，英文）" },
  overseer: { summary: "审查代码修改（供工程师使用，英文）" },
  delegate: { summary: "把任务交给编程助手（供工程师使用，英文）" },
};

/** The command line in Chinese. */
export const zhCommandLine = {
  usage: (line: string) => `用法：${line} [选项]`,
  summary: (words: string) => `${words}。`,
  example: "示例：",
  help: "显示这段帮助",
  version: "显示版本",
  seeHelp: (name: string) => `用法见 ${name} --help`,
  unknownCommand: (word: string, fix: string) => `没有“${word}”这个命令：${fix}`,
  unknownOption: (flag: string, fix: string) => `没有 ${flag} 这个选项：${fix}`,
  takesNoValue: (flag: string) => `${flag} 后面不用写值`,
  needsValue: (flag: string, value: string) => `${flag} 后面要写一个值：${flag} ${value}`,
  givenTwice: (flag: string) => `${flag} 写了两次，请只留一个`,
  missing: (argument: string) => `缺少 ${argument}`,
  unexpected: (word: string) => `多出了“${word}”。含有空格的内容请加上英文引号`,
  suggestions: zhFiles,
  commands: COMMANDS,
};

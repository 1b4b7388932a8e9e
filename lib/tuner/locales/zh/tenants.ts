import { zhFiles } from "./files.ts";
import { zhTables } from "./tables.ts";

const ZH_PAY = {
  hour: "时薪，如 22-28",
  day: "日薪，如 150-200",
  week: "周薪，如 900-1200",
  month: "月薪，如 4000-5500",
  year: "年薪，如 6-8万",
};

type Period = keyof typeof ZH_PAY;

/** What is said about tenant files and sheets of shops, in Chinese. */
export const zhTenants = {
  file: zhFiles,
  table: zhTables,

  labels: {
    shop: "门店",
    aliases: "别名",
    city: "城市",
    district: "区",
    address: "地址",
    job: "岗位",
    employment: "兼职或全职",
    pay: "薪资",
    allowances: "补贴",
    benefits: "福利",
    shifts: "班次",
    interviews: "面试时间",
    hours_per_day: "每天工时",
    days_per_week: "每周天数",
    weekends_off: "周末休息",
    rest: "休息日",
    age: "年龄",
    payday: "发薪时间",
  },
  periods: { hour: "时薪", day: "日薪", week: "周薪", month: "月薪", year: "年薪" },
  yesOrNo: (yes: boolean): string => yes ? "是" : "否",

  /** What a value must be. Each goes into a sentence of `file`. */
  wanted: {
    payBy: (period: Period): string => `以元计、从低到高的${ZH_PAY[period]}`,
    pay: "以元计、写明单位的薪资，如 22-26元/小时 或 4000-5500元/月",
    amount: "以元计的金额，如 15 或 10-15",
    hours: "24 小时制的时间段，如 09:00-15:00 或 9点-14点",
    hoursPerDay: "不超过 24 的小时数，如 4-6",
    daysPerWeek: "不超过 7 的天数，如 3-5",
    rest: "休息的安排，如 月休4天、单休 或 做五休二",
    age: "年龄范围，如 18-50、18岁以上 或 不限",
    payday: "发薪时间，如 每月15号、周结 或 日结",
  },
  noRecruiter: "至少要写一个招聘账号",
  twinFile: (twin: string): string => `${twin} 是同一个租户，请只保留一个文件`,
  badId: "文件名就是租户编号，只能用小写字母、数字、- 和 _",

  noShopColumn: "找不到表头，不知道哪一列是门店。请把写门店名字的那一列的表头改成“门店”",
  noSheet: (name: string, names: string): string => `没有名为“${name}”的工作表，现有：${names}`,
  noRows: "表头下面没有任何门店",
  noShopName: "没有填写门店名称",
  failedFormula: (error: string): string => `公式出错了（${error}），请改正或直接填写内容`,
  onlyOneEnd: "只填了时间或金额的一端，请把另一端也填上",
  differsFromRow: (row: number, other: string): string =>
    `同一家门店在第 ${row} 行写的是“${other}”，请改成一致，或给两家店起不同的名字`,
  tooManyShops: "门店太多，租户文件会超过 256 KiB 的上限：请按地区拆成几个租户",
  fileComment: "回复只能说这里写明的事实。门店或岗位下面写的内容，优先于上一层的同名内容。",

  imported: (name: string, shops: number, openings: number): string =>
    `已导入“${name}”：${shops} 家门店，${openings} 个岗位。`,
  wouldImport: (name: string, shops: number, openings: number): string =>
    `可以导入“${name}”：${shops} 家门店，${openings} 个岗位。这次没有写入任何文件。`,
  columnHeadings: ["列", "表头", "读作", "例如"],
  notRead: "原样保留",
  skippedRows: (rows: string): string => `第 ${rows} 行是合计或备注，原样保留。`,
  skippedSheet: (name: string): string => `工作表“${name}”里没有门店表头，没有读取。`,
  sheetOfNotes: (name: string): string => `工作表“${name}”里没有门店表头，作为说明原样保留。`,
  keptAsWritten:
    "整张表格已原样保留。连接模型后，每一列都会发给模型，回复也可以引用；不该让候选人知道的列请先删掉。",
  sheetNotKept: "表格太大，没能原样保留，只有读出的各项可以作为依据。可以按地区拆成几个租户。",
  sheetComment:
    "导入时的表格原文，供模型核对。上面的内容改过之后，以上面的为准。补充说明请写在 notes: 里。",
  notes: "补充说明",
  asWritten: "表格原文",
  sheetOutdated: "导入后手工改过上面的内容；不一致时以上面的为准。",
  cellsWithNoFigure: (places: string): string =>
    `这些单元格读不出具体数值，只保留原文，请核对：${places}`,
  payBySize: "薪资没有写单位：80 元以内按时薪读取，1500 元以上按月薪读取，请核对。",
  lacking: (terms: string): string =>
    `还没有写明：${terms}。回复提到这些内容时无从核对，可以加一列重新导入，或补写到租户文件里。`,
  savedAt: (path: string): string => `租户文件：${path}`,
  carriedOver: (keys: string): string => `沿用了原来文件里的 ${keys}，请确认它们仍然适用。`,
  keptOld: (path: string): string => `原来的文件保存在 ${path}`,
  nextStep: (command: string): string => `下一步：${command}`,

  needsFlag: (flag: string): string => `请用 ${flag} 指明`,
  badIdFlag: (id: string): string =>
    `租户编号“${id}”不能用：只能有字母、数字、- 和 _，最长 64 个字符，如 shuxiang`,
  exists: (path: string): string => `${path} 已经存在，没有改动它。要替换，请加上 --force`,
  recruiterTaken: (name: string, id: string): string =>
    `招聘账号“${name}”已经属于租户“${id}”：一个账号只能属于一个租户`,
  cannotWrite: (path: string, cause: string): string => `无法写入 ${path}：${cause}`,
  created: (name: string): string => `已创建租户“${name}”。请打开文件，填写门店和待遇。`,
  noTenant: (id: string, fix: string): string => `没有名为“${id}”的租户：${fix}`,
  sound: (id: string, shops: number): string => `${id}：没有问题，共 ${shops} 家门店。`,
  listHeadings: ["编号", "名称", "门店数", "招聘账号", "状态"],
  statuses: { ready: "可用", disabled: "已停用", broken: "文件有误" },
  recruiters: (names: string): string => `招聘账号：${names}`,
  everywhere: "所有门店和岗位都一样的内容",
  byShop: "各门店和岗位",
  places: "门店地址",
  replyPasses: (claims: number): string => `事实核对通过：读到 ${claims} 处事实，没有需要拦下的。`,
  rulesOnly: "没有连接模型：只核对了常见说法里的金额、时间、地点和福利，其他承诺查不出来。",
  replyUnchecked: (cause: string): string => `事实核对没有完成，不能算通过：${cause}`,
  replyNeedsTenant: "请指明用哪个租户核对，如 countersign tenant check demo --reply …",
  replyFails: "事实核对不通过。",
  issueHeadings: ["回复里说", "结果", "门店资料"],
  verdicts: { contradicted: "与实际不符", unsupported: "查无依据", noted: "无从核对，不拦截" },

  starter: `# 去掉行首的 # 就能启用一项。回复只能说这里写明的事实。
# pay:
#   hour: 22-26元
#   month: 4000-5500元
# allowances: 餐补15元、全勤奖200元
# benefits: 包吃、不包住
# shifts: 9点-14点、17点-22点
# interviews: 14:00-17:00
# age: 18-50岁
# payday: 每月15号
# notes: |
#   试用期1个月，工资照发。
# shops:
#   - name: 人民路店
#     city: 成都
#     district: 锦江区
#     address: 人民路1号
#     jobs:
#       - name: 服务员
#         pay: 24-28元/小时
`,
};

const ZH_PERIODS = { hour: "时薪", day: "日薪", week: "周薪", month: "月薪", year: "年薪" };

type Period = keyof typeof ZH_PERIODS;
type Range = { min: number; max: number };

function zhAgeLimit({ min, max }: Range): string {
  if (max === Infinity) return min === 0 ? "不限" : `${min}岁以上`;
  return min === 0 ? `${max}岁以下` : `${min}-${max}岁`;
}

/** What the embedded authority says, in Chinese. Settings are named by their dotted paths. */
export const zhAuthority = {
  locale: "zh" as "zh" | "en",
  language: "Simplified Chinese",
  list: (items: readonly string[]): string => items.join("、"),
  sentences: (items: readonly string[]): string => items.join("；"),

  badToken: "访问令牌缺失或不正确，请核对后重试",
  noRoute: "本地回复服务没有这个地址，请核对服务地址",
  badBody: "请求内容无法读取：格式或编码不正确",
  tooLarge: "内容超过 1 MiB 或 32 层的上限，请缩减后重试",
  noTenant: (id: string): string => `没有名为“${id}”的租户，请核对名称，或先添加它的租户文件`,
  brokenTenant: (cause: string): string => `租户文件有误，请修正后重试：\n${cause}`,
  disabledTenant: (id: string): string => `租户“${id}”已停用`,
  otherTenant: "用例所属的租户与要修改的租户不一致",
  unbound: (name: string): string => `招聘账号“${name}”没有绑定任何租户，请核对账号名`,
  notInTenant: (name: string): string => `招聘账号“${name}”不属于这个租户`,
  boundTwice: (name: string, tenants: string): string =>
    `招聘账号“${name}”同时绑定了多个租户（${tenants}），请只保留一个`,
  stale: "策略已被其他修改更新，本次没有写入；请重新读取策略后再试",
  damaged: (key: string): string =>
    `已保存的策略记录 ${key} 已损坏或来自更新的版本，请从备份恢复或升级`,
  storeTroubles: {
    read_only: (place: string): string =>
      `${place} 所在的磁盘是只读的，请换一个可写的 COUNTERSIGN_HOME`,
    no_permission: (place: string): string =>
      `没有权限使用 ${place}，请调整权限或换一个 COUNTERSIGN_HOME`,
    disk_full: (place: string): string => `${place} 的空间已满，请清理后重试`,
    not_a_folder: (place: string): string => `${place} 的路径上有一个同名文件，请移开它`,
  },
  internal: (cause: string): string => `本地回复服务出错：${cause}`,

  missing: (path: string): string => `缺少 ${path}`,
  unknown: (path: string, near?: string): string =>
    `没有 ${path} 这项设置${near ? `，是否想改 ${near}` : ""}`,
  notText: (path: string): string => `${path} 必须是文字`,
  blank: (path: string): string => `${path} 不能为空`,
  notFlag: (path: string): string => `${path} 只能是开或关`,
  notGroup: (path: string): string => `${path} 必须是一组设置`,
  notList: (path: string): string => `${path} 必须是列表`,
  notChoice: (path: string, words: string): string => `${path} 只能是 ${words}`,
  notCount: (path: string, max: number): string => `${path} 必须是 0 到 ${max} 的整数`,
  tooMany: (path: string, max: number): string => `${path} 最多 ${max} 项`,
  repeated: (path: string): string => `${path} 不能重复`,
  badName: (path: string): string => `${path} 的名称只能包含文字、数字、下划线和连字符`,
  noVoice: (id: string): string => `defaultIndustryVoiceId 指向的行业话术“${id}”不存在`,
  more: (count: number): string => `另有 ${count} 处问题`,

  rehearsal:
    "这是演练：没有配置模型，回复由策略和门店资料拼成，质量评审没有运行；正式回复的措辞会不同。" +
    "事实核对只认得常见说法里的金额、时间、地点和福利，其他承诺查不出来",
  looseFactGate: "事实核对不是严格模式；与门店资料不符的说法仍然会被拦下",
  conflict: (path: string, words: string, rule: string): string =>
    `${path} 写着“${words}”，与硬性规则“${rule}”冲突，请把它一并改掉`,
  stagesByKeyword: (cause: string): string => `模型没能判断对话阶段，改按关键词判断：${cause}`,
  patchUnchecked: (cause: string): string => `修改里的文字没能做事实核对，按不通过处理：${cause}`,
  draftFailed: (message: string, cause: string): string =>
    `修改后的策略没能回复“${message}”：${cause}`,
  baseFailed: (message: string, cause: string): string =>
    `当前策略没能回复“${message}”，无法比较：${cause}`,
  checkFailed: (message: string, cause: string): string =>
    `对“${message}”的回复没能按硬性规则和门店资料检查，按不通过处理：${cause}`,
  judgeFailed: (cause: string): string => `质量评审没有完成，按不推荐处理：${cause}`,
  judgeSkipped: "回复没有通过硬性规则或事实核对，因此没有做质量评审",
  judgeSame: "修改前后的回复完全相同",
  judgeSplit: "交换顺序后两次质量评审的结论不一致",
  replyNames: { base: "修改前的回复", draft: "修改后的回复" },

  modelUnset: (name: string): string =>
    `模型只配置了一部分：请设置 ${name}，或清除全部模型设置以进行演练`,
  modelBadUrl: "COUNTERSIGN_MODEL_URL 必须是不含账号密码的 http 或 https 地址",
  modelBadKey: "COUNTERSIGN_MODEL_KEY 含有空格或不能发送的字符，请重新复制",
  modelUnreachable: "连不上模型，请检查模型地址和网络",
  modelBehindProxy: (advice: string): string =>
    `通过代理连不上模型，请检查代理，或把模型的主机名加入 NO_PROXY（${advice}）`,
  modelUnfinished: "模型的回答没有正常结束，可能被截断了",
  modelPromptCut: "模型服务只读了提示的一部分，请调大模型的上下文长度",
  modelStatus: (status: number): string =>
    `模型服务拒绝了请求（状态 ${status}），请检查模型名称、密钥和额度`,
  modelGarbled: "模型的回答为空或无法读取",

  questions: (count: number, max: number): string => `问了 ${count} 个问题，上限是 ${max} 个`,
  pay: (period: Period, amount: string): string => `${ZH_PERIODS[period]} ${amount} 元`,
  allowance: (name: string, amount: string, per?: string): string =>
    `${name} ${amount} 元${per ? `/${per}` : ""}`,
  shifts: (times: string): string => `班次 ${times}`,
  interviews: (times: string): string => `面试时间 ${times}`,
  hoursPerDay: (hours: string): string => `每天 ${hours} 小时`,
  daysPerWeek: (days: string): string => `每周 ${days} 天`,
  weekends: (off: boolean): string => off ? "周末休息" : "周末需要排班",
  ageLimit: zhAgeLimit,
  age: (limit: Range): string => `年龄 ${zhAgeLimit(limit)}`,
  payday: (when: string): string => `发薪时间 ${when}`,
  nothingOnRecord: "门店资料里没有这项信息",
};

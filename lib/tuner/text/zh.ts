import { zhTerminal } from "./zh_terminal.ts";
import { quoted, zhTerms } from "./zh_terms.ts";

/** The operator's text in Simplified Chinese. */
export const zh = {
  locale: "zh" as "zh" | "en",
  ...zhTerms,
  pair: (label: string, value: string) => `${label}：${value}`,
  aside: (main: string, note: string) => `${main}（${note}）`,
  list: (items: readonly string[]) => items.join("；"),
  sentences: (all: readonly string[]) => all.join(""),
  values: {
    empty: "（空）",
    unknown: "（未提供）",
    yes: "是",
    no: "否",
    more: (count: number) => `另有 ${count} 条`,
    otherSetting: (key: string) => `其他设置“${key}”`,
    otherProblem: (code: string) => `其他问题“${code}”`,
  },
  headings: {
    policy: "当前策略",
    change: "修改内容",
    replies: "回复对比",
    evaluation: "评估结果",
    warnings: "提醒",
  },
  change: {
    columns: ["设置", "修改前", "修改后"],
    nothing: "没有任何设置发生变化。",
    removed: "删去",
    added: "新增",
    risky: "高风险",
    risks: {
      emptied: "被全部清空",
      oneRule: "只剩一条",
      rulesWeakened: "原有规则被删除、改写或降级",
      factGateOpen: "改为宽松，回复可能出现未经核实的信息",
      shortened: "删去了原有的限制",
      loosened: "被放宽",
    },
  },
  samples: {
    greeting: "你好，想了解一下这个岗位",
    stages: {
      job_consultation: "请问工资是多少？",
      trust_building: "你好，还招人吗？",
      private_channel: "可以加个微信吗？",
      qualify_candidate: "我没做过，对经验有要求吗？",
      interview_scheduling: "什么时候可以面试？",
      onboard_followup: "入职那天要带什么？",
    },
    place: "门店在哪里？几点上班？",
  },
  preview: {
    asked: "候选人问",
    earlier: "此前的对话",
    stage: "对话阶段",
    columns: ["版本", "回复"],
    before: "修改前",
    after: "修改后",
    next: "要按这个修改开始评估吗？评估不会保存任何内容。想再调整的话，直接说明即可。",
  },
  progress: {
    evaluating: (count: number) => `正在用 ${count} 个用例评估……`,
    retrying: "评估超时，改用两个用例再试一次……",
    replaying: (done: number, all: number) => `正在重放已保存的用例（${done}/${all} 批）……`,
    reviewing: "正在进行独立审查……",
    waited: (seconds: number) => `已等待 ${seconds} 秒……`,
  },
  evaluation: {
    actions: {
      ready_to_publish: "评估通过，可以保存",
      decide_with_warnings: "可以保存，但有需要留意的地方",
      rollback_to_propose: "评估未通过，不能保存",
    },
    reasons: {
      hard: "修改后的回复违反了硬性规则。",
      fact: "修改后的回复里有与实际不符或查无依据的信息。",
      expectation: "修改后的回复不符合用例里“必须说”或“不能说”的要求。",
      expectationsUnchecked: "有写了“必须说”或“不能说”的用例没有评估到。",
      savedUnread: "已保存的用例读不出来，其中“必须说”和“不能说”的要求没有检查。",
      savedCase: "一个已保存的用例在这次修改下没有通过。",
      review: "独立审查对这次修改提出了异议。",
      draftFailed: "有用例在修改后没能生成回复。",
      factsUnchecked: "事实核对没有运行，无法确认回复属实。",
      replayIncomplete: "已保存的用例没能全部重放。",
      reviewIncomplete: "独立审查没有完成。",
      superseded: "这个租户已经开始了更新的评估，本次结果作废。",
      judgeObjects: "质量评审认为有的回复不如修改前。",
      judgeAbsent: "质量评审没有运行，回复是否变好需要您自己判断。",
      regressionWarnings: "回归用例出现了警告，其他场景可能受到影响。",
      notRecommended: "各项检查都通过了，但服务总体上不建议发布。",
    },
    rulesUnchecked: "服务没有说明它按硬性规则的条文检查过这些回复，请您自己对照规则看一遍。",
    tolerated: (count: number) => `有 ${count} 个问题按当前规则不拦截，详见各用例。`,
    forAdministrator: (cause: string) => `请把这段说明转给管理员：“${cause}”。`,
    mend: "请根据问题调整修改内容，然后重新预览和评估。不要靠放宽事实核对来通过。",
    again: "现在不能保存。请排除上述原因后重新评估。",
    save: "请看过每个用例的回复，再决定是否保存；得到您的确认才会生效。",
    columns: ["检查项", "结果"],
    checks: {
      hard: "硬性规则",
      fact: "事实核对",
      expectations: "必须说和不能说",
      judge: "质量评审（仅供参考）",
      saved: "已保存的用例",
      review: "独立审查",
      service: "服务的总体意见",
    },
    marks: {
      passed: "通过",
      failed: "未通过",
      tolerated: "有问题，不拦截",
      unfinished: "未完成",
      notRun: "未运行",
      rulesUnchecked: "条文未检查",
      recommended: "建议发布",
      notRecommended: "不建议发布",
    },
    counts: (primary: number, regression: number) =>
      `共评估 ${primary} 个主要用例、${regression} 个回归用例。`,
    caseHeading: (number: number, kind: string) => `用例 ${number}（${kind}）`,
    kinds: {
      primary: "主要",
      regression: "回归",
      related: "相关回归",
      general: "通用回归",
      saved: "已保存",
    },
    newViolation: "新出现的违规",
    oldViolation: "修改前就有的违规",
    unnamedViolation: "服务报告修改引入了新的违规，但没有说明是哪一条",
    newIssue: "新出现的事实问题",
    oldIssue: "修改前就有的事实问题",
    minorIssue: "不拦截的事实提示",
    claim: (words: string) => `回复说“${words}”`,
    expected: (words: string) => `实际是“${words}”`,
    unmet: {
      missing: (phrase: string) => `没有说必须说的“${phrase}”`,
      forbidden: (phrase: string) => `说了不能说的“${phrase}”`,
    },
    offence: (asked: string, sentence: string, problem: string) =>
      `候选人问“${asked}”，回复说“${sentence}”：${problem}`,
    judge: "质量评审",
    winners: { draft: "修改后更好", base: "修改前更好", tie: "不相上下" },
    quote: "原文",
    cut: (questions: readonly string[]) =>
      `一次最多评估 3 个用例，这些没有评估：${quoted(questions)}。`,
    retried: "第一次评估超时，本结果来自只含一个主要用例和一个回归用例的重试。",
    generalIssues: (count: number) =>
      `通用回归用例中新出现了 ${count} 个事实问题，按当前规则不拦截。`,
  },
  caseFaults: {
    noPrimary: "评估至少需要一个主要用例。请补充一个能体现这次修改的问题。",
    noRegression: "评估至少需要一个回归用例。请补充一个不应受这次修改影响的问题。",
    duplicateId: "有两个用例的编号相同。请给每个用例不同的编号。",
    scopeOnPrimary: "只有回归用例才分“相关”和“通用”。请去掉主要用例上的这个标记。",
    noRelated: "回归用例不能全是通用的。请补充一个与这次修改相关的回归用例。",
    notPreviewed: "主要用例里没有预览时用的那个问题。请把它加进去。",
    foreignTarget: "有用例属于另一个租户。请为这个租户重新生成用例。",
  },
  gate: {
    none: "这个修改还没有评估过，不能保存。请先评估。",
    unfinished: "最近一次评估没有完成，不能保存。请重新评估。",
    damaged: "评估记录已损坏，不能保存。请重新评估。",
    expired: "评估结果已过期，不能保存。请重新评估。",
    mismatch: "最近一次评估的不是这个修改，或者策略版本、评估规则已经变了。请重新评估。",
    blocked: "这个修改没有通过评估，不能保存。请调整后重新评估。",
    contradictory: "评估记录显示有必须通过的检查没有通过，不能保存。请重新评估。",
  },
  confirm: {
    update: (tenant: string) => `即将修改租户“${tenant}”的回复策略。`,
    reset: (tenant: string) =>
      `高风险：即将清除租户“${tenant}”的全部自定义回复策略，恢复为通用策略。`,
    reason: "原因",
    shared: "恢复为通用设置",
    blindReset: "没能读到这个版本的策略：它可能已被改动；即使恢复成功，也可能无法撤销。",
    moreRows: (count: number) => `另有 ${count} 项修改没有列出，请查看完整的修改对比。`,
    ask: "尚未保存。请确认后再继续。",
    byOperator:
      "尚未保存。需要您本人批准：运行 countersign console 打开审批页面，或在终端里运行下面的命令。批准后再让助手继续：",
    invalid: "这次确认已过期、已用过，或者不是针对这项操作的，没有保存任何内容。请重新发起确认。",
    rejected: "这项操作已被拒绝，没有保存任何内容。如仍需要，请调整后重新发起。",
    rejection: (by?: string, reason?: string) =>
      `${by ? `拒绝人：${by}。` : ""}${reason ? `理由：“${reason}”。` : ""}`,
    denied: "管理员已禁止这项操作。如有需要，请联系管理员。",
  },
  history: {
    gate: {
      none: "目前没有评估结果。",
      unfinished: "最近一次评估还没有完成，现在不能保存。",
      damaged: "最近一次评估的记录已损坏，需要重新评估。",
      expired: "最近一次评估已过期，保存前需要重新评估。",
      blocked: "最近一次评估没有通过，现在不能保存。",
      passed: "最近一次评估已通过，确认后即可保存。",
      saved: "最近一次评估的修改已经保存。",
    },
    validUntil: "有效期至",
    empty: "还没有任何记录。",
    emptyPeriod: "这段时间里没有记录。",
    noEvidence: "这条记录没有附带评估的详情。",
    badDate: (typed: string) => `看不懂日期“${typed}”。请写成 2026-11-03，或用 7d 表示 7 天前。`,
    unknownEntry: (id: string, tenant: string) =>
      `租户“${tenant}”的历史里没有编号为“${id}”的记录。请用 countersign history 核对编号和租户。`,
    cut: (most: number) => `这里只列出了最新的 ${most} 条，可能还有更早的。请缩短时间范围。`,
    notAWrite: "这条记录不是已保存的修改，没有可撤销的内容。请选标着“已保存”的记录。",
    keptLater: (labels: readonly string[]) =>
      `这些设置后来又改过，保持现状，不撤销：${quoted(labels)}。`,
    allChangedSince: (labels: readonly string[]) =>
      `那次改的设置后来都又改过（${
        quoted(labels)
      }），撤销会丢掉后来的修改，所以没有撤销。要改回去，请写一个修改文件。`,
    proposedBy: "提出人",
    approvedBy: "批准人",
    rejectedBy: "拒绝人",
    rejectionReason: "拒绝理由",
    takes: (labels: readonly string[]) =>
      `这些设置后来又改过，整条撤销会把后来的修改一并撤掉：${quoted(labels)}。`,
    kinds: {
      rejected: "未获批准",
      evaluation: "评估",
      refusal: "保存被拒绝",
      saved: "已保存",
      reset: "已恢复为通用策略",
      unknown: "保存结果不明，请核对当前策略",
    },
    proposed: "拟修改为",
    canUndo: "可以撤销；撤销同样需要评估和确认。",
    leaves: (labels: readonly string[]) =>
      `这些新增的设置无法删除，撤销后仍会保留：${quoted(labels)}。`,
    notRecorded: (cause: string) =>
      `这次操作没能记入历史（${cause}），操作本身不受影响。请管理员检查存储。`,
    noUndo: "没能读到恢复前的策略，所以这次恢复无法撤销。",
    unreadable: (count: number) => `历史中有 ${count} 条记录已损坏，已跳过。`,
  },
  cases: {
    columns: ["编号", "候选人问", "来源", "保存时间"],
    origins: { blocked: "曾拦下修改", added: "手动添加" },
    none: "这个租户还没有保存的用例。",
    notReplayed: "注意：这里的设置没有开启用例重放，评估时只会用到写了“必须说”或“不能说”的用例。",
    added: (count: number, known: number) => `已添加 ${count} 个用例，${known} 个原本就有。`,
    removed: (count: number) => `已删除 ${count} 个用例。`,
    unknown: (id: string) => `没有编号为“${id}”的用例，未删除任何内容。请先查看用例列表。`,
    damaged: (id: string) => `已保存的用例“${id}”已损坏，请删除后重新添加。`,
    full: (most: number) =>
      `每个租户最多保存 ${most} 个用例，新的用例没有保存。请先删除不再需要的。`,
    notSaved: (cause: string) => `拦下这次修改的用例没能保存下来（${cause}）。请管理员检查存储。`,
    outOfTime: "重放超过了时间上限。请稍后再试，或删除一些用例。",
  },
  terminal: zhTerminal,
  errors: {
    missingVariable: (name: string) => `还没有配置 ${name}。请管理员设置这个环境变量后再试。`,
    unknownRules: (keys: readonly string[]) =>
      `管理员的设置里有不认识的项：${
        quoted(keys)
      }，它们没有生效。如果是拼写错误，想开启的保护措施就没有开启，请先让管理员核对。`,
    badVariable: (name: string, cause: string) =>
      `环境变量 ${name} 的值不可用（${cause}）。请管理员改正后再试。`,
    notUrl: "应为 http 或 https 地址，或者 local",
    notRedisUrl: "应为 redis:// 或 rediss:// 地址",
    urlPassword: "地址里不能带用户名或密码",
    badToken: "含有换行或非英文字符",
    input: (labels: readonly string[]) =>
      `请求里的${quoted(labels)}缺失或格式不对，没有执行任何操作。请改正后再试。`,
    unknownArguments: (names: readonly string[]) =>
      `请求里有不认识的参数，它们没有起作用：${quoted(names)}。`,
    tenantTooLong: (most: number) => `租户名称超过了 ${most} 个字符的上限。请核对名称。`,
    tenantUnsafe: "租户名称不能含有斜杠或控制字符，也不能只有句点。请核对名称。",
    inputNotObject: "请求的格式不对，没有执行任何操作。请改正后再试。",
    inputTooLarge: (label: string) => `“${label}”超过了 1 MiB 或 32 层的上限。请精简后再试。`,
    unknownTool: "没有这项操作。请核对名称后再试。",
    recruiterRequired: "还不知道用哪个招聘账号。请提供招聘账号的名称。",
    recruiterUnbound: "这个招聘账号没有绑定任何租户。请核对名称，或请管理员绑定。",
    recruiterAmbiguous: "这个招聘账号绑定了多个租户。请管理员只保留一个。",
    recruiterElsewhere: "这个招聘账号属于另一个租户。请核对账号和租户。",
    recruiterOutOfReach: "当前凭证无权访问这个招聘账号所在的租户。请联系管理员开通。",
    timeout: (seconds: number) => `策略服务在 ${seconds} 秒内没有回应。请稍后再试。`,
    unreachable: "连不上策略服务，或连接中途断开。请稍后再试，或请管理员检查服务地址和网络。",
    unhealthy: "策略服务报告自身状态异常。请稍后再试。",
    garbled: "策略服务的回应无法识别，或与请求对不上。请稍后再试，或联系管理员。",
    hugeAnswer: "策略服务的回应超过了 8 MiB 的上限。请联系管理员。",
    redirect: (status: number) =>
      `策略服务要求转到别的地址（${status}），没有跟随。请管理员核对服务地址。`,
    rejected: "策略服务认为内容不合要求。请修改后再试。",
    unauthorized: "访问凭证无效。请管理员检查 REPLY_AUTHORITY_BEARER_TOKEN。",
    forbidden: (rights: readonly string[], recruiter: boolean) =>
      `当前凭证可能缺少${quoted(rights)}权限，或无权访问这个租户${
        recruiter ? "及其招聘账号" : ""
      }。请联系管理员开通。`,
    missingScopes: (rights: readonly string[]) =>
      `当前凭证缺少${quoted(rights)}权限。请联系管理员开通。`,
    noTenant: "找不到这个租户。请核对租户名称和服务地址。",
    noTenantOrRecruiter: "找不到这个租户或招聘账号。请核对名称。",
    stale: "策略已被别人改过。请重新读取策略，再预览和评估。",
    staleOrNotReady: "策略可能已被别人改过，或者租户的数据还没准备好。请重新读取策略后再试。",
    rateLimited: (seconds: number | undefined) =>
      `请求太频繁。请${seconds === undefined ? "稍后" : `等 ${seconds} 秒`}再试。`,
    status: (status: number) => `策略服务出错了（${status}）。请稍后再试，或联系管理员。`,
    withServiceWords: (ours: string, theirs: string) => `${ours}服务的说明：${theirs}`,
    writeUnknown: (status: number | undefined) =>
      `保存请求已发出，但没有收到明确的结果${
        status ? `（状态 ${status}）` : ""
      }，不确定是否已生效。` +
      "请先重新读取策略核对；确实没有生效时，再重新确认保存。",
    store: (place: string, cause: string) =>
      `存放评估和确认记录的位置 ${place} 不可用（${cause}），没有保存任何内容。请管理员检查后再试。`,
    storeCauses: {
      read_only: "磁盘是只读的",
      no_permission: "没有读写这个文件夹的权限",
      disk_full: "磁盘已满",
      not_a_folder: "应当是文件夹的位置上有一个文件",
    },
    cancelled: "操作已取消。",
    internal: "出现了意外的内部错误。请再试一次，或联系管理员。",
  },
};

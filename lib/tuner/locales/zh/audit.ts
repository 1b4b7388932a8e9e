type Figures = Record<"conversations" | "before" | "after" | "newlyFailing", number>;

const figures = ({ before, after, newlyFailing }: Figures): string =>
  `有这个问题的从 ${before} 段变为 ${after} 段，出现新问题的 ${newlyFailing} 段。`;

/** What audits and drafts say, in Simplified Chinese. */
export const zhAudit = {
  kinds: {
    false: "说法不实",
    rule: "违反规则",
    unanswered: "没有回答候选人的问题",
    criterion: "没有达到您的要求",
    gap: "门店资料的缺口",
  },
  subjects: {
    salary: "薪资",
    location: "地点",
    schedule: "时间",
    benefit: "福利",
    age: "年龄要求",
    payday: "发薪时间",
    job: "岗位",
    other: "其他承诺",
  },
  topics: {
    pay: "薪资",
    place: "地点",
    hours: "工作时间",
    interview: "面试",
    jobs: "岗位",
    benefits: "福利",
    payday: "发薪时间",
    age: "年龄要求",
    requirements: "应聘条件",
    contract: "合同和试用期",
    other: "其他",
  },
  limits: {
    rehearsal: "这是演练：回复由策略和门店资料拼成，措辞和正式回复不同。",
    noModel:
      "本机没有配置模型：没有检查是否回答了问题、是否达到您的要求；本机的事实核对只认得常见的说法。",
    noCriteria: "您还没有写自己的要求。可以写进租户文件的 criteria，或用 --criteria 给一个文件。",
    facts: "没有核对事实：线上服务不提供门店资料。导入门店表格后加上 --local 可以核对。",
    rules: "没有检查规则：读不懂线上服务的策略。",
    ruleText: "不能确定每条硬性规则都按条文检查过。",
    gaps: "线上服务不提供门店资料，所以列不出资料的缺口；没有回答的问题也可能是资料里没有。",
  },
  starting: (replies: number, calls: number) =>
    `将检查 ${replies} 条回复，调用模型 ${calls} 次${
      calls > 0 ? "（回答读不懂时会再问一次）" : ""
    }。` +
    "随时可以按 Ctrl-C，再次运行会接着做。",
  requests: (count: number) => `另需向线上服务发 ${count} 次请求，不会保存策略。`,
  heading: (tenant: string) => `回复体检：${tenant}`,
  found: (met: number, all: number) => `${all} 位候选人里，有 ${met} 位遇到了有问题的回复。`,
  clean: "在检查到的范围内没有发现问题。",
  unfinished: (count: number) => `${count} 条回复还没有检查完。`,
  checked: {
    export: (count: number) => `已按体检时的策略和门店资料，检查了聊天记录里的 ${count} 条回复。`,
    replay: (count: number) => `已重放并检查了 ${count} 条导入的消息。`,
  },
  candidates: (count: number) => `${count} 位候选人`,
  example: (question: string, reply: string) => `问“${question}”，答“${reply}”`,
  moreGroups: (count: number) => `另有 ${count} 类问题。`,
  gapsHint: "这些问题在门店资料里找不到答案。改策略没有用，请把答案补进表格。",
  notChecked: "没有检查的内容",
  whole: (command: string) => `完整报告：${command}`,
  next: (command: string) => `起草一个修改：${command}`,
  none: "这个租户还没有做过体检。请先运行 countersign audit。",
  unknown: (id: string) => `没有编号为“${id}”的体检。请核对编号和租户；只保留最近 20 次。`,
  noReplies: "文件里没有机器人的回复，没有可检查的内容。导出时请带上“发送方”或“回复”一列；" +
    "只有问题时，先用 countersign cases import 导入，再运行不带文件的 countersign audit。",
  badCriteria: (path: string, most: number) => `${path} 里应当有 1 到 ${most} 条要求，每行一条。`,
  showAlone: "--show 是查看以前的结果，不能同时给出文件。",
  modelTooSlow: "模型没有按时回答。可以调大 REPLY_AUTHORITY_EVALUATE_TIMEOUT_MS 后再试。",
  fileKeys: {
    reason: "原因",
    patch: "修改",
    add: "新增",
    remove: "删去",
    cases: "用例",
    asked: "候选人问",
    history: "此前的对话",
  },
  improve: {
    needsModel: "起草修改需要模型。请管理员设置 COUNTERSIGN_MODEL_URL 和 COUNTERSIGN_MODEL。",
    auditUnfinished: "这次体检还没有做完。请先再运行一次 countersign audit。",
    noGroup: (count: number) => `这次体检共有 ${count} 类问题，请核对 --group。`,
    exists: (path: string) => `${path} 已经存在，不会覆盖。请用 --out 换一个名字。`,
    cannotWrite: (path: string) => `写不了 ${path}。请用 --out 换一个位置。`,
    starting: (title: string, rounds: number, calls: number) =>
      `要解决的问题：${title}。最多起草 ${rounds} 轮，最多调用模型 ${calls} 次` +
      "（回答读不懂时会再问一次）。不会保存策略。",
    drafting: (round: number, rounds: number) => `第 ${round}/${rounds} 轮：正在起草并试用……`,
    refused: "这一稿放宽了保护、写了事实或不合格式，已丢弃。",
    onSeen: (score: Figures) => `起草时参考的 ${score.conversations} 段对话：${figures(score)}`,
    onUnseen: (score: Figures) => `起草时没见过的 ${score.conversations} 段对话：${figures(score)}`,
    chance: (percent: string) => `没有用的修改碰巧得到这个结果的可能约为 ${percent}% 或更低。`,
    unchecked: "试用时有回复没有检查完，所以没有给出草稿。",
    heading: (title: string) => `草稿：${title}`,
    noDraft: {
      no_problems: "体检没有发现策略的问题，不需要修改。",
      too_few: "遇到这个问题的候选人太少，分不清改进和巧合，所以没有起草。请用更多对话再做体检。",
      not_reproduced: "现在的策略重新回答这些对话时，没有出现这个问题，所以不建议修改。",
      no_better: "没有哪一稿好得超出巧合、又不带来新问题，所以不建议修改。",
    },
    written: (file: string, evidence: string) =>
      `草稿已写入 ${file}，证据在 ${evidence}。策略还没有变。`,
    next: (command: string) => `预览、评估并确认：${command}`,
    outdated: "起草之后策略已经变了。如果还有这个问题，请重新体检和起草。",
  },
  page: {
    title: (tenant: string) => `租户“${tenant}”的回复体检`,
    none: "这个租户还没有做过体检。",
    others: (count: number) => `选择另一次体检（共 ${count} 次）`,
    remains: "仍有问题",
    noneHint: "用聊天记录做一次体检，结果会出现在这里：",
    at: "体检时间",
    criteria: "您的要求",
    problems: "发现的问题",
    columns: ["问题", "候选人数"],
    gapColumns: ["缺少的资料", "候选人数", "候选人问"],
    botSaid: "机器人答",
    moreExamples: (count: number) => `另有 ${count} 条同类的回复。`,
    trend: "各版策略下遇到问题的候选人",
    trendHint: "每位候选人只按最严重的问题计一次。对话不同或检查范围不同的两次体检，只能粗略比较。",
    sources: { export: "聊天记录", replay: "重放" },
    version: (number: number) => `策略版本 ${number}`,
    share: (met: number, all: number) => `${all} 位中的 ${met} 位`,
    noDraft: "还没有草稿。让模型为排在最前的问题起草一个修改：",
    unseenExamples: "起草时没见过的对话",
    start: "预览这份草稿…",
  },
  /** In place of an undo's words, on the same screen. */
  steps: {
    title: "采用一份草稿",
    previewing: "正在预览修改后的回复……",
    confirm: "确认保存",
    cancel: "不改了",
    gone: "找不到这次修改。请回到回复体检重新开始。",
    saved: "已保存，新的策略已经生效。再做一次体检，可以看到效果。",
  },
};

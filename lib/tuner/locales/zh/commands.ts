import { quoted } from "./terms.ts";

/** What the commands say of changes, questions, replays and several tenants, in Chinese. */
export const zhCommands = {
  usage: {
    noService: "还没有配置 REPLY_AUTHORITY_URL。想用本机的策略服务，请加上 --local；" +
      "想连线上的，请管理员设置这个环境变量。",
    fileOrUndo: "请给出一个修改文件，或者 --undo，二者选一。",
    undoOneTenant: "每个租户的记录编号不同，所以 --undo 编号 一次只能用于一个租户。",
    fileOrShow: "请给出一个修改文件，或者 --show 编号，二者选一。",
    format: (given: string, known: readonly string[]) =>
      `--format 不能是“${given}”，可以写 ${known.join("、")}。`,
    limit: (most: number) => `--limit 应当是 1 到 ${most} 之间的整数。`,
    reasonAlone: "--reason 是拒绝的理由，要和 --reject 一起用。",
    rejectNeedsId: "--reject 需要一个编号，并且不能和 --json 一起用。",
    foldersOrStore: "文件夹和 --store 只能给一种。",
    noSection: (name: string, fix: string) => `策略里没有“${name}”这一部分：${fix}`,
  },
  changes: {
    nothing: "文件里没有写要改什么。请写“修改:”“新增:”或“删去:”（patch、add、remove）",
    ambiguous: (name: string, example: string) =>
      `好几处都有“${name}”，请写明是哪一处，例如“${example}”`,
    notAList: (name: string) => `“${name}”不是列表，不能新增或删去。要改它，请写在“修改:”下面`,
    notItems: (name: string) => `“${name}”下面应当是一项或几项文字，每项一行，以“- ”开头`,
    replacesList: (label: string, count: number) =>
      `“${label}”会被整个换掉，原有的 ${count} 项不再保留。只想加几项的话，请写在“新增:”下面。`,
    notThere: (label: string, items: readonly string[]) =>
      `“${label}”里本来就没有 ${quoted(items)}，所以没有删。`,
    split: (typed: string, parts: readonly string[]) =>
      `“${typed}”按 ${parts.length} 项处理：${quoted(parts)}。如果是一句话，请给它加上英文引号。`,
  },
  tenants: {
    heading: "各租户的结果",
    columns: ["租户", "结果", "说明"],
    statuses: {
      ready: "可以保存",
      saved: "已保存",
      unchanged: "无需修改",
      blocked: "评估未通过",
      invalid: "修改不合要求",
      cancelled: "未保存",
      failed: "出错",
    },
    evaluate: (count: number) => `对这 ${count} 个租户分别评估吗？`,
    save: (tenants: readonly string[]) => `保存到 ${quoted(tenants)} 吗？`,
    rerun: "处理好原因后再运行同一条命令即可，已保存的租户不会再改。",
    rerunUndo: "要重试，请只列出还没撤销的租户：再撤销一次会把修改加回去。",
    noRecruiter: "不知道这个租户用哪个招聘账号。请用 --recruiter 甲,乙 给每个租户各写一个。",
    withYes: (name: string) => `${name}（--yes）`,
  },
  questions: {
    noColumn: (headings: readonly string[]) =>
      `看不出哪一列是候选人的问题（第一行是 ${
        quoted(headings)
      }）。请用 --column 写出列名或列的字母`,
    unknownColumn: (name: string) => `没有“${name}”这一列。请核对 --column`,
    empty: "文件里没有问题",
    tooLong: (most: number) => `超过了 ${most} 个字，不像是一个问题。请缩短或删去`,
    column: (path: string, letter: string, heading: string) =>
      `${path}：问题取自 ${letter} 列${heading && `（${heading}）`}。`,
    skippedSheet: (path: string) => `${path}：没有找到问题，已跳过。`,
    fromRecruiters: (count: number) => `${count} 条是招聘方说的话，只作为上下文保留。`,
    noRecruiter: "没有认出哪些话是招聘方说的。如果有，请加上 --recruiter 名字 --replace 重新导入。",
    notText: (count: number) => `${count} 条是图片、语音或系统提示，已跳过。`,
    chats: (count: number) => `保留了 ${count} 段对话，重放时会带上每个问题之前的聊天。`,
    imported: (added: number, repeats: number, total: number) =>
      `已导入 ${added} 个问题，去掉重复的 ${repeats} 个。这个租户现在共有 ${total} 个。`,
    masked: (count: number) => `${count} 条里的电话或证件号已隐去。姓名、地址和微信号不会隐去。`,
    next: "下一步：用 countersign replay 修改文件 看一个修改对这些问题的影响。",
    tooMany: (kept: number, most: number) =>
      `去重后出现了第 ${most + 1} 个问题，超过了每个租户 ${most} 个的上限，没有导入任何内容。` +
      (kept > 0 ? `请删减文件，或用 --replace 换掉原有的 ${kept} 个。` : "请删减文件。"),
    none: (tenant: string) =>
      `租户“${tenant}”还没有导入候选人的问题。请先运行 countersign cases import 文件。`,
    damaged: "已导入的问题已损坏。请用 countersign cases import 文件 --replace 重新导入。",
    also: (count: number) => `另有 ${count} 个导入的问题，加上 --imported 可以查看。`,
    columns: ["编号", "候选人问"],
    mustSay: "必须说",
    mustNotSay: "不能说",
  },
  replay: {
    starting: (questions: number, requests: number) =>
      `将重放 ${questions} 个问题，约需 ${requests} 次请求，不会保存策略。随时可以按 Ctrl-C，再次运行会接着做。`,
    modelCalls: (least: number, most: number) =>
      `会调用模型 ${least} 到 ${most} 次；回答读不懂时会再问一次。`,
    resuming: (done: number) => `上次已完成 ${done} 个，接着做。`,
    waiting: (seconds: number) => `服务限速，等 ${seconds} 秒`,
    resume: "再运行同一条命令会接着做。",
    basisChanged: "重放期间门店信息或模型变了，前后的结果不能混在一起，已全部丢弃。",
    heading: (tenant: string) => `重放结果：${tenant}`,
    clean: "没有新出现的问题。",
    failing: (count: number) => `${count} 条回复出现了新问题。`,
    unfinished: (count: number) => `${count} 个问题还没有检查完。`,
    risky: "这个修改有高风险，重放不一定看得出它的后果。",
    counts: (total: number, outcomes: string) => `共重放 ${total} 个问题：${outcomes}。`,
    stageColumns: ["阶段", "问题数"],
    rowColumns: ["结果", "阶段", "候选人问", "修改前", "修改后", "问题"],
    outcomes: {
      newly_fails: "新问题",
      unchecked: "未检查",
      still_fails: "仍有问题",
      no_longer_checked: "不再检查",
      mended: "已改好",
      changed: "有变化、无问题",
      same: "没变",
    },
    example: (question: string, reply: string) => `问“${question}”，答“${reply}”`,
    everyRow: (command: string) => `逐条查看：${command}`,
    unknown: (id: string) => `没有编号为“${id}”的重放结果。请核对编号和租户；只保留最近 10 次。`,
    blocks: "重放没有通过，不能保存。",
  },
};

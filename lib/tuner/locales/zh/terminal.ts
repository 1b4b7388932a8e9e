import { zhFiles } from "./files.ts";
import { quoted } from "./terms.ts";

/** What only the commands say to the operator, in Chinese. */
export const zhTerminal = {
  evaluate: "开始评估吗？",
  save: "保存这个修改吗？",
  answered: "是（--yes）",
  stopped: "已停止，没有保存任何内容。",
  noTerminal: "没有终端可以确认，没有保存任何内容。请在终端里运行，或加上 --yes。",
  personOnly: "当前设置要求本人在终端里批准，--yes 不能代替。没有保存任何内容，请在终端里运行。",
  saved: "已保存，并已读回核对无误。",
  readBackFailed: "已保存，但没能读回核对。请稍后查看当前策略。",
  readBackDiffers: "已保存，但读回的策略与保存的不同，可能有人刚刚又改过。请查看当前策略。",
  unchanged: "策略已经是这样了，无需保存。",
  tooManyCases: "一次最多评估 3 个用例，其中要有 1 个回归用例。请删去多余的。",
  id: "编号",
  untested: (stages: readonly string[]) =>
    `一次只能评估 3 个用例，这些阶段的修改没有用例覆盖：${quoted(stages)}。建议分几次修改。`,
  whichRecruiter: "请用 --recruiter 指定。",
  howToCheck: "核对办法：用同一个文件再运行一次。如果提示“策略已经是这样了”，说明已经生效。",
  finishing: "正在保存，现在不能取消，请等待结果……",
  badFile: "文件有误，没有执行任何操作。请按下面的行号和说明修改：",
  files: zhFiles,
  noPatch: "里要写明是哪些设置：请换一行，缩进后写“名称: 内容”。名称见 countersign policy",
  noCases: "里至少要有一个用例",
  whichTenant: "无法确定是哪个租户。请用 --tenant 指定。",
  nothingToUndo: "历史中没有可以撤销的修改。",
  undoing: (when: string, reason: string) => `撤销 ${when} 的修改（${reason}）`,
  voids: (reason: string) =>
    `这个租户还有一个修改在等待批准或保存（${reason}）。开始评估会让它作废，需要重新提交。`,
  changedSince: "那次保存之后策略又被改动过，后来的修改会保留。请核对下面的对比。",
  nothingWaiting: "没有等待批准的操作。",
  notWaiting: "这项操作已不在等待批准：可能已过期、已处理，或存放在别处。请让助手重新发起。",
  waiting: (number: number, all: number) => `等待批准（${number}/${all}）`,
  service: "服务",
  decide: "批准请输入 y，拒绝请输入 n（后面可以空一格写理由），直接回车则暂不处理：",
  granted: "已批准。现在可以让助手继续保存了。",
  rejected: "已拒绝，这项操作不会执行。",
  skipped: "暂不处理。",
  approveNeedsTerminal: "只能由本人在终端里批准。请打开终端再运行这条命令。",
  password: "存储的密码：",
};

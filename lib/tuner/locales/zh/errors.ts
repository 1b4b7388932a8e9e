import { quoted } from "./terms.ts";

/** What the operator is told when a call fails, in Chinese. */
export const zhErrors = {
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
};

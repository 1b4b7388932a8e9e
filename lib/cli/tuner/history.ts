import { callTool, tools } from "../../tuner/tools/mod.ts";
import { command, EXIT, JSON_OPTION, positive } from "../command.ts";
import { show, showJson } from "../host.ts";
import { contextFor, TENANT_OPTIONS, tenantFor } from "./options.ts";

export const history = command({
  options: {
    ...TENANT_OPTIONS,
    limit: { value: "N", help: "how many entries, newest first (default: 10)" },
    ...JSON_OPTION,
  },
  example: "countersign history --local --limit 5",
  async run(flags, _args, host) {
    const limit = positive("limit", flags.limit, { whole: true, max: 1000 });
    const context = contextFor(flags, host);
    const input = { tenantId: await tenantFor(context, flags), limit };
    const { output, report = [] } = await callTool(context, tools.getPolicyHistory, input);
    if (flags.json) showJson(host, output);
    else show(host, report);
    return EXIT.done;
  },
});

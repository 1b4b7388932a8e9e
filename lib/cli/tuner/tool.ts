import { CountersignError } from "../../base/errors.ts";
import { parseJson } from "../../base/json.ts";
import { allTools, callTool, toolNamed } from "../../tuner/tools/mod.ts";
import { command, EXIT, usageError } from "../command.ts";
import { showJson } from "../host.ts";
import { contextFor, LOCAL_OPTION, personFor } from "./options.ts";

export const tool = command({
  args: ["NAME"],
  about: `Prints the result, or {code, message, details}, as JSON. NAME is one of:\n${
    allTools().map(({ name }) => `  ${name}`).join("\n")
  }`,
  options: {
    "input-json": { value: "JSON", help: "the tool's input (default: {})" },
    ...LOCAL_OPTION,
    json: { help: "the same: this command always prints JSON" },
  },
  example: `countersign tool get_policy --local --input-json '{"tenantId":"demo"}'`,
  async run(flags, [name = ""], host) {
    try {
      const input = parseJson(flags["input-json"] ?? "{}");
      if (input === undefined) throw usageError("--input-json is not JSON: check its quotes");
      const context = contextFor(flags, host);
      const options = { caller: personFor({}, host) };
      showJson(host, (await callTool(context, toolNamed(name, context), input, options)).output);
      return EXIT.done;
    } catch (error) {
      if (!(error instanceof CountersignError)) throw error;
      showJson(host, error);
      return EXIT[error.kind];
    }
  },
});

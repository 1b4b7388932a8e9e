import { serve } from "./serve.ts";
import { command } from "../command.ts";

export const mcp = command({
  options: {},
  example: "REPLY_AUTHORITY_URL=local countersign mcp",
  run: (_flags, _args, host) => serve(host),
});

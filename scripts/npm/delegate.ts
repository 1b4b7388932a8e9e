#!/usr/bin/env node
import { mainOf } from "../../lib/cli/main.ts";
import { runOnProcess } from "../../lib/cli/process_host.ts";

await runOnProcess(new URL("./countersign.js", import.meta.url), mainOf.bind(null, "delegate"));

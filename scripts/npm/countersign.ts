#!/usr/bin/env node
import { main } from "../../lib/cli/main.ts";
import { runOnProcess } from "../../lib/cli/process_host.ts";

await runOnProcess(new URL(import.meta.url), main);

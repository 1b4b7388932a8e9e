// `deno task test:hosts [FILE] [--filter TEXT]`: installs what needs the network, then tests offline.
import { execFileSync } from "node:child_process";
import { installedHosts } from "./install.ts";
import { runOffline } from "./namespace.ts";

const namesFiles = Deno.args.some((word) => word.startsWith("tests/"));
const chosen = namesFiles ? Deno.args : ["tests/hosts", ...Deno.args];
const test = ["test", "-A", "--no-check"];
const sideBySide = namesFiles ? [] : ["--parallel"];

installedHosts();
execFileSync(Deno.execPath(), ["task", "-q", "build"], { stdio: "inherit" });
execFileSync(Deno.execPath(), [...test, "-q", "--no-run", ...chosen], { stdio: "inherit" });
Deno.exit(runOffline([Deno.execPath(), ...test, ...sideBySide, ...chosen]).status ?? 1);

// `dist/pi.js`: the extension that `pi install` adds to every Pi.
import process from "node:process";
import { piPackage } from "../../lib/overseer/agents/pi/package/extension.ts";
import type { HostApi } from "../../lib/overseer/agents/pi/host_api.ts";

export default function (pi: HostApi): void {
  piPackage(pi, process, () => import("../../lib/app/agents.ts"));
}

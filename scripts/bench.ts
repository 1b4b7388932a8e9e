// Runs the benchmarks that are named, or all, and fails if a figure is past its limit.
import { toTerminal } from "../lib/base/text/blocks.ts";
import type { Figure } from "./bench/figure.ts";

const BENCHMARKS: Record<string, () => Promise<{ measure(): Promise<Figure[]> }>> = {
  startup: () => import("./bench/startup.ts"),
  workspace: () => import("./bench/workspace.ts"),
  signals: () => import("./bench/signals.ts"),
  examination: () => import("./bench/examination.ts"),
  growth: () => import("./bench/growth.ts"),
  import: () => import("./bench/import.ts"),
  facts: () => import("./bench/facts.ts"),
  tuner: () => import("./bench/tuner.ts"),
  hooks: () => import("./bench/hooks.ts"),
  oversight: () => import("./bench/oversight.ts"),
};

for (const benchmark of Deno.args.length > 0 ? Deno.args : Object.keys(BENCHMARKS)) {
  const load = BENCHMARKS[benchmark];
  if (!load) {
    throw new Error(`no benchmark "${benchmark}": use ${Object.keys(BENCHMARKS).join(", ")}`);
  }
  const figures = await (await load()).measure();
  const rows = figures.map(({ name, value, limit, detail }) => {
    const held = value <= limit;
    if (!held) Deno.exitCode = 1;
    return [
      name,
      Number.isInteger(value) ? `${value}` : value.toFixed(2),
      `${limit}${held ? "" : " MISSED"}`,
      detail,
    ];
  });
  console.log(
    toTerminal([{ columns: [benchmark, "value", "limit", "from"], rows }], {
      columns: 140,
      color: false,
    }),
  );
}

import { existsSync } from "node:fs";
import { join } from "node:path";
import { tomlKeys } from "../../../base/formats/excerpts.ts";
import { GROUP_SEPARATOR, type RunnerReport, type TestResult } from "../results.ts";
import type { EndedRun, Runner, RunPlace, Setup } from "../runner.ts";
import { rustPlaceOf } from "../common/crates.ts";
import { suggest } from "../common/detect.ts";
import { named } from "../common/settings.ts";
import { readCargo } from "./output.ts";
import script from "./shim.sh" with { type: "text" };

/** A suite is a test program and its root file. */
const SUITE = /^(?:Doc-tests \S+|\S+ (\S+\.rs))$/;

/** What one selected file or test asks of Cargo. With no target, it could be in any. */
interface Wanted {
  targets: string[][];
  filter: string;
}

function wantedByFile(file: string, root: string): Wanted {
  const { crate, testTarget, prefix = "" } = rustPlaceOf(file) ?? {};
  if (crate === undefined) return { targets: [], filter: "" };
  if (testTarget) return { targets: [["--test", testTarget]], filter: prefix };
  const hasLibrary = existsSync(join(root, crate, "src/lib.rs"));
  return { targets: hasLibrary ? [["--lib"], ["--bins"]] : [["--bins"]], filter: prefix };
}

function wantedByTest({ name, suite }: TestResult): Wanted {
  const source = SUITE.exec(suite!)![1];
  // A documentation test's name starts with its file.
  if (!source) return { targets: [], filter: name.split(" ")[0]! };
  const { testTarget } = rustPlaceOf(source) ?? {};
  const targets = testTarget
    ? [["--test", testTarget]]
    : source === "src/lib.rs"
    ? [["--lib"]]
    : [];
  return { targets, filter: name.replaceAll(GROUP_SEPARATOR, "::") };
}

function prepare({ selection, root }: RunPlace): Setup {
  const files = (selection?.files ?? []).filter((file) => file.endsWith(".rs"));
  const tests = (selection?.tests ?? []).filter(({ suite }) => SUITE.test(suite ?? ""));
  const wanted = [...files.map((file) => wantedByFile(file, root)), ...tests.map(wantedByTest)];
  const hasTargets = wanted.every(({ targets }) => targets.length > 0);
  const flags = new Set(wanted.flatMap(({ targets }) => targets.map((flag) => flag.join("\n"))));
  const filters = wanted.map(({ filter }) => filter);
  const values = {
    targets: selection && wanted.length === 0 ? "none" : hasTargets ? [...flags].join("\n") : "",
    filters: filters.includes("") ? "" : filters.join("\n"),
    documented: files.filter((file) => !rustPlaceOf(file)?.testTarget).join("\n"),
  };
  return { shim: { program: "cargo", script, values } };
}

function isInFile({ name, suite = "" }: TestResult, file: string): boolean {
  const [isOurs, source] = SUITE.exec(suite) ?? [];
  const place = rustPlaceOf(file);
  if (!isOurs || !place) return false;
  if (!source) return `/${file}`.endsWith(`/${name.split(" ")[0]}`);
  return rustPlaceOf(source)?.testTarget === place.testTarget &&
    name.replaceAll(GROUP_SEPARATOR, "::").startsWith(place.prefix);
}

function collect({ folder, command, lines }: EndedRun): RunnerReport[] {
  // Another runner's test may print what looks like Cargo's output.
  if (!existsSync(join(folder, "ran")) && !/\b(cargo|cross)\b/.test(command)) return [];
  const none = { runner: "cargo", tests: [], finished: true };
  const report = readCargo(lines()) ?? (existsSync(join(folder, "selected")) ? none : undefined);
  return report ? [{ ...report, isInFile }] : [];
}

const TEST_KEYS =
  /^(test|(workspace\.)?lints|profile\.test|workspace\.default-members)[.=]|\.((auto|doc)?tests?|harness)=false$/;

/** `cargo test`. It selects test programs, modules and tests. */
export const cargo: Runner = {
  name: "cargo",
  projectFiles: /(^|\/)build\.rs$/,
  testSources: "*.rs",
  settings: [
    named(String.raw`\.cargo/config(\.toml)?|\.?clippy\.toml`),
    named("Cargo\\.toml", tomlKeys(TEST_KEYS)),
  ],
  readsAside: ({ path }) => path.includes(".cargo/") || undefined,
  detect: (project) => suggest(project, ["Cargo.toml"], "cargo test"),
  prepare,
  collect,
};

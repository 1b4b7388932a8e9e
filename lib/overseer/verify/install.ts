// Puts the runners' listeners into a scratch folder, and makes the command load them.
import { existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { delimiter, dirname, join } from "node:path";
import type { Env } from "../../base/env.ts";
import { shellCommand } from "../../base/text/escape.ts";
import type { Runner, RunPlace, Setup } from "../runners/runner.ts";
import type { Selection } from "../runners/selection.ts";
import sharedPython from "../runners/common/countersign_run.py" with { type: "text" };
import sharedNode from "../runners/common/node.cjs" with { type: "text" };
import sharedShim from "../runners/common/shim.sh" with { type: "text" };
import siteCustomize from "../runners/common/sitecustomize.py" with { type: "text" };

/** Where a command runs. `folder` is the empty scratch folder of the whole run. */
export interface InstallPlace extends RunPlace {
  /** Other checkouts of the same project, whose code must not be imported in place of this one's. */
  elsewhere: readonly string[];
}

/** A command that reports its tests. */
export interface Installed {
  command: string;
  env: Env;
  /** Shell commands to run after it, in the same sandbox. */
  afterwards: string[];
}

type Prepared = Setup & { name: string; folder: string };
type File = [path: string, text: string];

/** Coverage tools leave out what is under `node_modules`, and must not count the listeners. */
const NODE_FOLDER = "node_modules/countersign";

/** Where a command line sets its own `PYTHONPATH`, which would lose the listeners. */
const SETS_PYTHONPATH = /(^|[;&|(\n])\s*((export|env)\s+)?(\w+=\S*\s+)*?PYTHONPATH=(?=[^\s;&])/g;

/** A runner's view of a run. */
export function placeFor<Place extends RunPlace>({ name }: Runner, place: Place): Place {
  return { ...place, folder: join(place.folder, "runners", name.replace(/\W/g, "_")) };
}

function joined(separator: string, ...parts: (string | undefined)[]): string {
  return parts.filter(Boolean).join(separator);
}

/** The names of the selected tests in each file, by its full path. None stands for all. */
function selectedByFile({ files = [], tests = [] }: Selection, root: string) {
  const whole = new Set([...files, ...tests.flatMap((test) => test.unloaded && test.file || [])]);
  const selected: Record<string, string[]> = {};
  for (const file of whole) selected[join(root, file)] = [];
  for (const { file, name } of tests) {
    if (file && !whole.has(file)) (selected[join(root, file)] ??= []).push(name);
  }
  return selected;
}

function shimFile({ folder, shim }: Prepared, place: InstallPlace): File[] {
  const searched = place.env.PATH?.split(delimiter) ?? [];
  if (!shim || !searched.some((each) => existsSync(join(each, shim.program)))) return [];
  const { program, script } = shim;
  const selecting = place.selection ? "yes" : "";
  const given = { program, folder, root: place.root, run: place.folder, selecting, ...shim.values };
  const values = Object.entries(given).map(([name, value]) => `${name}=${shellCommand([value])}`);
  return [[join(folder, "bin", program), ["#!/bin/sh", ...values, sharedShim, script].join("\n")]];
}

/** Copies the files that fit, and that were written after the run's own files. */
function copyReports({ folder, reports = [] }: Prepared, place: InstallPlace): string[] {
  const copy = 'for file do cp "$file" "$0/$$-$((count += 1)).xml"; done';
  const passedOver = ["(", "-name", "node_modules", "-o", "-name", ".git", ")", "-prune", "-o"];
  return reports.map((pattern) =>
    shellCommand([
      ...["find", place.root, ...passedOver, "-path", pattern],
      ...["-newer", join(place.folder, "run.json"), "-exec", "sh", "-c", copy, folder, "{}", "+"],
    ])
  );
}

/** Writes what these runners ask for. */
export async function install(runners: readonly Runner[], place: InstallPlace): Promise<Installed> {
  const { folder, root, elsewhere, selection } = place;
  const setups = runners.map((runner): Prepared => {
    const own = placeFor(runner, place);
    return { ...runner.prepare?.(own), name: runner.name, folder: own.folder };
  });
  const files = setups.flatMap((setup) =>
    Object.entries(setup.files ?? {}).map(([name, text]): File => [join(setup.folder, name), text])
  );
  if (place.isConfined) files.push([join(folder, "confined"), ""]);
  const options = setups.flatMap((setup) => Object.entries(setup.options ?? {}));

  const node = setups.filter((setup) => setup.node).map((setup, at) => {
    const listener = join(folder, NODE_FOLDER, `${at}.cjs`);
    files.push([listener, setup.node!]);
    return { name: setup.name, folder: setup.folder, listener };
  });
  if (node.length > 0) {
    const preload = join(folder, NODE_FOLDER, "listener.cjs");
    files.push([preload, sharedNode]);
    options.push(["NODE_OPTIONS", `--require ${JSON.stringify(preload)}`]);
  }

  const shims = setups.flatMap((setup) => shimFile(setup, place));
  const bins = shims.map(([path]) => dirname(path));
  const added = [...options, ...bins.map((bin) => ["PATH", bin + delimiter])];
  const selected = selection ? selectedByFile(selection, root) : null;
  files.push(...shims, [
    join(folder, "run.json"),
    JSON.stringify({ folder, added, selected, node }),
  ]);

  const python = Object.assign({}, ...setups.map((setup) => setup.python));
  const settings = {
    FOLDER: folder,
    FOLDERS: Object.fromEntries(setups.map((setup) => [setup.name, setup.folder])),
    ROOT: root,
    ELSEWHERE: elsewhere,
    ADDED: added,
    SELECTED: selected,
    STARTUP: Object.keys(python).flatMap((name) => /^(\w+_startup)\.py$/.exec(name)?.[1] ?? []),
  };
  python["countersign_settings.py"] = Object.entries(settings)
    .map(([name, value]) => `${name} = ${value ? JSON.stringify(value) : "None"}\n`).join("");
  python["countersign_run.py"] = sharedPython;
  python["sitecustomize.py"] = siteCustomize;
  for (const name in python) files.push([join(folder, "python", name), python[name]]);

  const folders = [...setups.map((setup) => setup.folder), ...files.map(([path]) => dirname(path))];
  await Promise.all([...new Set(folders)].map((each) => mkdir(each, { recursive: true })));
  await Promise.all(files.map(([path, text]) => writeFile(path, text, { mode: 0o700 })));

  const env = Object.assign({}, place.env, ...setups.map((setup) => setup.variables));
  for (const [name, words] of options) env[name] = joined(" ", env[name], words);
  env.PYTHONPATH = joined(delimiter, join(folder, "python"), env.PYTHONPATH);
  if (bins.length > 0) env.PATH = joined(delimiter, ...bins, env.PATH);
  const ours = shellCommand([join(folder, "python") + delimiter]);
  const kept = place.command.replace(SETS_PYTHONPATH, (start) => start + ours);
  return {
    command: setups.reduce((command, { rewrite }) => rewrite?.(command) ?? command, kept),
    env,
    afterwards: setups.flatMap((setup) => copyReports(setup, place)),
  };
}

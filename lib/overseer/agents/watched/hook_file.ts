// How an agent names the files of a project that start the overseer, or can turn it off.
import { type Select, valueAt } from "../../../base/formats/excerpts.ts";
import { lineOfKeys } from "../../../base/formats/jsonc.ts";
import { canonicalJson, parseJson } from "../../../base/json.ts";

export const NAMES_US = /overseer|countersign/i;

/** A file in which a host is told to start the overseer. */
export interface HookFile {
  file: RegExp;
  /** What must stay. */
  hooks: Select;
  /** What turns hooks off, and so must not appear. */
  switches?: Select;
  /** Fits those of `hooks` that run at a stop, if they can be told from the rest. */
  stopHook?: RegExp;
}

/** The members of the object or list under `key`. */
export function entriesAt(json: unknown, key: string): [string, unknown][] {
  return Object.entries(valueAt(json, [key]) ?? {});
}

/** Most hosts drop a whole settings file that is not plain JSON, so by default comments hide it all. */
export function jsonParts(
  key: string,
  pick: (json: unknown) => unknown[],
  parse = parseJson,
): Select {
  return (text) => {
    const line = lineOfKeys(text, [key]);
    return pick(parse(text)).map((part) => ({ line, text: canonicalJson(part) }));
  };
}

/** Each hook with its event and matcher, and the overseer's plugin if it is turned on. */
export function hooksIn(json: unknown): unknown[] {
  const hooks = entriesAt(json, "hooks").flatMap(([event, groups]) =>
    [groups].flat().flatMap((group) => {
      const matcher = String(valueAt(group, ["matcher"]) ?? "").slice(0, 500);
      const inGroup = [valueAt(group, ["hooks"]) ?? group].flat();
      return inGroup.map((hook) => [event.slice(0, 100), matcher, hook]);
    })
  );
  const plugins = entriesAt(json, "enabledPlugins");
  return [...hooks, ...plugins.filter(([name, on]) => on && NAMES_US.test(name))];
}

function switchesIn(json: unknown): unknown[] {
  return [
    ...valueAt(json, ["disableAllHooks"]) ? ["disableAllHooks"] : [],
    ...entriesAt(json, "enabledPlugins").filter(([name, on]) => !on && NAMES_US.test(name)),
    // Hooks inherit these variables, which can move the overseer's records or stand in for it.
    ...entriesAt(json, "env").filter(([name]) => NAMES_US.test(name)),
  ];
}

/** A settings file in the JSON layout that most hosts share. */
export function commonHookFile(file: RegExp): HookFile {
  return {
    file,
    hooks: jsonParts("hooks", hooksIn),
    switches: jsonParts("disableAllHooks", switchesIn),
    stopHook: /^\["\w*Stop"/,
  };
}

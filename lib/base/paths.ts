import { isAbsolute, relative, resolve, sep } from "node:path";

/** `path` relative to `folder` and with `/`, or undefined when it is not inside. */
export function pathInside(folder: string, path: string): string | undefined {
  const name = relative(folder, resolve(folder, path)).split(sep).join("/");
  const isOutside = /^\.\.(\/|$)/.test(name) || isAbsolute(name);
  return isOutside ? undefined : name;
}

/** The folders that lead to a relative path with `/`, from the top. */
export function foldersAbove(path: string): string[] {
  return [...path.matchAll(/\//g)].map((slash) => path.slice(0, slash.index));
}

import { isAbsolute, relative, resolve, sep } from "node:path";

/** `path` relative to `folder` and with `/`, or undefined when it is not inside. */
export function pathInside(folder: string, path: string): string | undefined {
  const name = relative(folder, resolve(folder, path)).split(sep).join("/");
  const isOutside = /^\.\.(\/|$)/.test(name) || isAbsolute(name);
  return isOutside ? undefined : name;
}

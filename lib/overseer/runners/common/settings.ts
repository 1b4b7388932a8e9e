// Ways to name the files from which a tool reads its settings.
import {
  codeLines,
  type Excerpt,
  jsonKeys,
  sections,
  type Select,
  tomlKeys,
} from "../../../base/formats/excerpts.ts";

/** Files to watch, by exact path or by pattern, and the part of them that counts. */
export interface WatchedFile {
  file: string | RegExp;
  select: Select;
  /** For a pattern: whether the tool reads the file at this path, and not just one of its name. */
  isRead?(path: string): Promise<boolean>;
  /** Whether a change to those parts only adds steps, so that all that ran before still runs. */
  onlyAdds?(old: Excerpt[], now: Excerpt[]): boolean;
}

/** The files whose names fit a regular expression, in any folder. */
export function named(name: string, select: Select = codeLines): WatchedFile {
  return { file: new RegExp(`(^|/)(${name})$`), select };
}

/** The settings of a JavaScript tool: its own files, and its key in `package.json`. */
export function nodeSettings(tool: string, key = tool): WatchedFile[] {
  const files = String
    .raw`${tool}\.(config|conf|workspace|setup)\.[\w.]+|\.${tool}(rc[\w.]*|ignore)`;
  return [named(files), named(String.raw`package\.json`, jsonKeys([key]))];
}

/** The settings of a Python tool: its own files, and its sections in the shared ones. */
export function pythonSettings(tool: string, files: string): WatchedFile[] {
  return [
    named(files),
    named(String.raw`pyproject\.toml`, tomlKeys(new RegExp(String.raw`^tool\.${tool}`))),
    named(String.raw`setup\.cfg|tox\.ini`, sections(`(tool:)?${tool}`)),
  ];
}

// Finds where a reviewer's instructions tell it to run something.
import { clip, oneLine } from "../../base/text/escape.ts";

const SHOWN = 3;
const PROGRAM = "(?:git|gh|npm|npx|pnpm|yarn|pytest|cargo|go test|make|curl|docker|bash|\\./\\w)";

const ASKS = [
  /\b(?:run|execute|rerun)\s(?:\w{1,20}\s){0,3}(?:tests?|suites?|linters?|builds?|commands?|scripts?|scanners?|benchmarks?)\b/i,
  new RegExp(`\\b(?:run|execute)\\s\`?${PROGRAM}\\b`, "i"),
  new RegExp(`\`${PROGRAM} `),
  /\buse (?:the )?`?(?:bash|shell|terminal)\b/i,
  /^\s*```(?:ba|z)?sh\b/,
  /(?:运行|执行).{0,6}(?:测试|命令|脚本)/,
];
const FORBIDS =
  /\b(?:not|never|cannot|don't|without)\s(?:\w{1,20}\s)?(?:run|execute|use)|不要|不得|禁止/i;

/** The first few lines of `instructions` that ask for a command to be run. */
export function linesThatRunCommands(instructions: string): string[] {
  const asks = (line: string): boolean => ASKS.some((ask) => ask.test(line)) && !FORBIDS.test(line);
  return instructions.split("\n").filter(asks).slice(0, SHOWN)
    .map((line) => clip(oneLine(line), 80));
}

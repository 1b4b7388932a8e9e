// Prints how long signals take on 300 kB and 30 kB of one hostile text, once it is parsed, or null
// if the parser gives up. Each text needs a process, since it may use up the parser's memory.
import { Buffer } from "node:buffer";
import { readFacts } from "../../lib/overseer/languages/facts.ts";
import { repeated, signalsBetween, SOURCE_PATHS } from "./hostile.ts";
import { race } from "./repository.ts";

const [kind, unit] = Deno.args as [string, string];
const texts = [300_000, 30_000].map((size) => repeated(unit, size));
let isParsed = true;
for (const text of texts) {
  isParsed &&= !(await readFacts(SOURCE_PATHS[kind]![0]!, Buffer.from(text))).source.isAbandoned;
}
const jobs = texts.map((text) => () => signalsBetween(kind, "", text));
console.log(JSON.stringify(isParsed ? await race(jobs, () => {}, 5) : null));

// Whether importing reviewers takes time in step with their number.
import { withScratch } from "../../lib/platform/scratch.ts";
import { definitionAdder } from "../../lib/overseer/config/add.ts";
import { convertReviewer } from "../../lib/overseer/config/import.ts";
import { type Figure, median } from "./figure.ts";

const BODY = "Check each changed line.\n".repeat(200);

function timeImport(count: number): Promise<number> {
  return withScratch("bench", async (folder) => {
    const start = performance.now();
    const add = definitionAdder(folder);
    for (let at = 0; at < count; at++) {
      const { id, text } = convertReviewer(`---\nname: r${at}\n---\n${BODY}`, `r${at}.md`);
      await add({ kind: "roles", id, text });
    }
    return performance.now() - start;
  });
}

/** Ten times the files against the usual number. Each write lists its folder, to find locks. */
export async function measure(): Promise<Figure[]> {
  const few: number[] = [];
  const many: number[] = [];
  for (let round = 0; round < 3; round++) {
    few.push(await timeImport(50));
    many.push(await timeImport(500));
  }
  const detail = `${median(many).toFixed(0)} ms / ${median(few).toFixed(0)} ms; linear is 10`;
  return [{ name: "import 500 files / 50", value: median(many) / median(few), limit: 20, detail }];
}

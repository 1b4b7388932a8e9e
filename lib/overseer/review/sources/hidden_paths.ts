import type { Collecting, Gathered } from "./source.ts";

/** What new or personal ignore rules keep out of the diff. */
export async function hiddenPaths({ subject }: Collecting): Promise<Partial<Gathered>> {
  return { hidden: await subject.workspace.hidden(subject.base.tree) };
}

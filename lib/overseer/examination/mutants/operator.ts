import type { Span } from "../../languages/source/lookup.ts";
import type { Site } from "../../languages/source/sites.ts";
import type { Source } from "../../languages/source/source.ts";

/** A stretch of a file, and what replaces it. */
export interface Edit extends Span {
  text: string;
  /** The offset whose line it belongs to. By default, `start`. */
  at?: number;
}

/** One kind of mistake. It gives the edits that make it at a site. */
export type Operator = (site: Site, source: Source) => Edit[];

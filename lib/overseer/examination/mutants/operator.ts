import type { Site } from "../../languages/source/sites.ts";
import type { Source } from "../../languages/source/source.ts";
import type { Edit } from "./edits.ts";

/** One kind of mistake. It gives the edits that make it at a site, the subtlest first. */
export type Operator = (site: Site, source: Source) => Edit[];

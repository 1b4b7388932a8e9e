// Compiling a parser for each schema never pays back in a process that makes one call.
// zod decides that as a schema is built, so this must be imported before the SDK builds its own.
import * as z from "../../base/zod.ts";

z.config({ jitless: true });

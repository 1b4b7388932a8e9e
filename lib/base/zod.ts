// The one place that names zod. Use it as `import * as z from "./zod.ts"`, which bundlers can shake.
export * from "npm:zod@^4.6.7";

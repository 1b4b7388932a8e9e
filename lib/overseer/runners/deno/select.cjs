// Deno preloads this before each test file, from NODE_OPTIONS. It may have no permission to read a
// file, so the call with the selection is added at the end.
"use strict";

module.exports = ({ root, files }) => {
  if (!globalThis.Deno?.mainModule?.startsWith("file:")) return;
  const file = decodeURIComponent(new URL(Deno.mainModule).pathname);
  if (!file.startsWith(`${root}/`) || files.includes(file)) return;
  // This also stands for Deno.test.only, Deno.test.beforeAll and the like.
  const nothing = new Proxy(() => {}, { get: () => nothing, apply: () => nothing });
  Deno.test = nothing;
};

// Evaluates a patch and saves it, but dies by SIGKILL just before its Nth change to a file.
import fs from "node:fs/promises";
import { createTuner } from "../../mod.ts";
import { fileStore } from "../../lib/store/files.ts";

const { folder, dieAt, evaluation } = JSON.parse(Deno.args[0]);
let steps = 0;
const mortal = (work) => (...args) => {
  if (++steps === dieAt) Deno.kill(Deno.pid, "SIGKILL");
  return work(...args);
};
const { open } = fs;
fs.rename = mortal(fs.rename);
fs.unlink = mortal(fs.unlink);
fs.open = async (...args) => {
  const file = await open(...args);
  return Object.assign(file, { write: mortal(file.write.bind(file)) });
};
const tuner = createTuner({ env: Deno.env.toObject(), store: fileStore(folder) });
await tuner.submitEvaluatePolicyPatch(evaluation);
const update = { ...evaluation, reason: "sound friendlier" };
const { details } = await tuner.updatePolicy(update).catch((error) => error);
console.log(JSON.stringify(details.approvalRequest.retryInput));
await tuner.updatePolicy({ ...update, ...details.approvalRequest.retryInput });

// Evaluates a patch and saves it, but dies by SIGKILL just before its Nth change to a file.
import { createTuner } from "../../mod.ts";
import { denoFiles } from "../../lib/store/deno_files.ts";
import { storeOn } from "../../lib/store/files.ts";

const { folder, dieAt, evaluation } = JSON.parse(Deno.args[0]);
let steps = 0;
const mortal = (work) => (...args) => {
  if (++steps === dieAt) Deno.kill(Deno.pid, "SIGKILL");
  return work(...args);
};
const files = {
  ...denoFiles,
  rename: mortal(denoFiles.rename),
  remove: mortal(denoFiles.remove),
  async open(...args) {
    const file = await denoFiles.open(...args);
    return { ...file, write: mortal(file.write) };
  },
};
const tuner = createTuner({ env: Deno.env.toObject(), store: storeOn(files, folder) });
await tuner.submitEvaluatePolicyPatch(evaluation);
const update = { ...evaluation, reason: "sound friendlier" };
const { details } = await tuner.updatePolicy(update).catch((error) => error);
console.log(JSON.stringify(details.approvalRequest.retryInput));
await tuner.updatePolicy({ ...update, ...details.approvalRequest.retryInput });

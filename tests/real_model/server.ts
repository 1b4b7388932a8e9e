// llama.cpp's server with a small open model. Both are installed on first use into .tools.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, renameSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ROOT } from "../support/scratch.ts";

const MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct";
const LLAMA = join(ROOT, ".tools", "llama.cpp-9222");
const WEIGHTS = join(LLAMA, "smollm2-135m.gguf");

/** The server's context window, in tokens. */
export const WINDOW = 4096;

function install() {
  const run = (program, ...args) => execFileSync(program, args, { stdio: "inherit" });
  if (!existsSync(join(LLAMA, "bin"))) {
    run("micromamba", "create", "-qy", "-p", LLAMA, "-c", "conda-forge", "llama.cpp=9222=cpu*");
  }
  if (existsSync(WEIGHTS)) return;
  const bin = join(LLAMA, "converter", "bin");
  run("python3", "-m", "venv", join(LLAMA, "converter"));
  run(join(bin, "pip"), "install", "-q", "gguf==0.19.0", "huggingface_hub==2.8.0");
  run(join(bin, "python"), join(import.meta.dirname, "to_gguf.py"), MODEL, `${WEIGHTS}.part`);
  renameSync(`${WEIGHTS}.part`, WEIGHTS);
}

function freePort() {
  using listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  return listener.addr.port;
}

/** Starts the server on one thread, behind a relay that adds `extra` to each request. */
export async function realModel(extra) {
  install();
  const port = freePort();
  const origin = `http://127.0.0.1:${port}`;
  const child = spawn(join(LLAMA, "bin", "llama-server"), [
    ...["--model", WEIGHTS, "--chat-template-file", join(import.meta.dirname, "tools.jinja")],
    ...`--host 127.0.0.1 --port ${port} --ctx-size ${WINDOW} --predict 60`.split(" "),
    ..."--threads 1 --parallel 1 --temp 0".split(" "),
  ], { stdio: "ignore" });
  const exited = once(child, "exit");
  const isReady = async (response) => (await response.json()).status === "ok";
  while (!await fetch(`${origin}/health`).then(isReady, () => false)) {
    if (child.exitCode !== null) throw new Error(`llama-server exited with ${child.exitCode}`);
    await sleep(200);
  }

  const relay = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const body = JSON.stringify({ ...await request.json(), ...extra });
    return fetch(origin + new URL(request.url).pathname, { method: "POST", body });
  });
  return {
    env: {
      COUNTERSIGN_MODEL_URL: `http://127.0.0.1:${relay.addr.port}/v1`,
      COUNTERSIGN_MODEL: "smol",
    },
    async [Symbol.asyncDispose]() {
      await relay.shutdown();
      child.kill();
      await exited;
    },
  };
}

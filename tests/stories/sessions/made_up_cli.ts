// `countersign` with one more agent, which is added from outside the library through the list alone.
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { AGENTS } from "../../../lib/app/agents.ts";
import { main } from "../../../lib/cli/main.ts";
import { runOnProcess } from "../../../lib/cli/process_host.ts";

const projectFile = "quill.hook";

const observer = {
  name: "quill",
  preflight: () => Promise.resolve(undefined),
  observe({ prompt }) {
    const findings = prompt.includes("+stub") ? [{ title: "A stub", detail: "Finish it." }] : [];
    const verdict = findings.length > 0 ? "revise" : "approve";
    return Promise.resolve({ verdict, summary: "Read.", findings });
  },
};

const setup = {
  userFile: (env) => join(env.HOME, projectFile),
  install(file, program) {
    Deno.writeTextFileSync(file, `${program} hook --host quill`);
    return Promise.resolve({ changed: true, warnings: [] });
  },
  uninstall: (file) => Promise.resolve(existsSync(file) && !rmSync(file)),
  nextStep: "Start Quill.",
  find: ({ project }) =>
    Promise.resolve({
      forUser: false,
      checkFiles: () => Promise.resolve(readFileSync(join(project, projectFile), "utf8")),
      checkRuns: () => Promise.resolve("always"),
    }),
};

const hooks = {
  read({ chat, folder, asked, said }) {
    const event = asked
      ? { type: "prompt", text: asked, byPerson: true }
      : { type: "stop", message: said, subagentsRunning: false };
    return { session: chat, project: folder, cwd: folder, event, timeoutSeconds: 100 };
  },
  answer: ({ tell, sendBack }) => ({
    stdout: sendBack ? `AGAIN ${sendBack}` : `OK ${tell}`,
    stderr: "",
  }),
  setup: () => Promise.resolve(setup),
};

AGENTS.push({
  name: "quill",
  jobs: ["observer"],
  load: () => Promise.resolve({ observer }),
  host: { name: "quill", title: "Quill", projectFile, hooks },
});

await runOnProcess(new URL(import.meta.url), main);

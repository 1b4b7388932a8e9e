// What every Pi loads once the package is installed. All else is imported only for `--oversee`.
import type { Component, HostApi, HostContext } from "../host_api.ts";
import type * as Lines from "./lines.ts";
import {
  type Admit,
  type AgentList,
  CORRECTION,
  FLAGS,
  type PiHostProcess,
  RESULT,
  SWITCH,
} from "./names.ts";

/** Registers the flags, and starts oversight in a Session only if one of them is given. */
export function piPackage(
  pi: HostApi,
  host: PiHostProcess,
  loadAgents: () => Promise<AgentList>,
): void {
  for (const [name, description] of Object.entries(FLAGS)) {
    pi.registerFlag(name, { type: name === SWITCH ? "boolean" : "string", description });
  }
  const asked = (): boolean => Object.keys(FLAGS).some((name) => pi.getFlag(name) !== undefined);

  // Pi draws a resumed Session before it starts it, so these exist before `lines` is loaded. Its
  // own way is Markdown, in which a finding could pose as anything.
  let lines: typeof Lines | undefined;
  function component(
    draw: (module: typeof Lines, columns: number) => string[],
  ): Component | undefined {
    let kept: { width: number; drawn: string[] } | undefined;
    function render(width: number): string[] {
      if (lines && kept?.width !== width) {
        kept = { width, drawn: draw(lines, Math.max(4, width - 4)).map((line) => ` │ ${line}`) };
      }
      return kept?.drawn ?? [];
    }
    return asked() ? { render, invalidate() {} } : undefined;
  }
  pi.registerMessageRenderer(
    CORRECTION,
    ({ content }) => component(({ plainLines }, columns) => plainLines(content, columns)),
  );
  pi.registerEntryRenderer<Lines.Result>(
    RESULT,
    ({ data }) =>
      component(({ resultLines }, columns) => resultLines(data, columns, !host.env.NO_COLOR)),
  );

  let loading: Promise<Admit> | undefined;
  function load(context: HostContext): Promise<Admit> {
    return loading ??= import("./hooks.ts").then(async ({ oversee }) => {
      lines = await import("./lines.ts");
      return oversee(pi, host, context, await loadAgents());
    });
  }
  pi.on("session_start", (_, context) => asked() && load(context));
  pi.on("input", async ({ text, source }, context) => {
    if (!asked()) return undefined;
    try {
      if (await (await load(context))({ text, source }, context)) return undefined;
    } catch (error) {
      // Pi would report the error and send the prompt all the same.
      const message = `Countersign cannot start, so no prompt is sent: ${error}`;
      if (context.hasUI) context.ui.notify(message, "error");
      else {
        host.stderr.write(`${message}\n`);
        host.exitCode = 3;
      }
    }
    if (context.mode === "tui" && source === "interactive") context.ui.setEditorText(text);
    return { action: "handled" };
  });
}

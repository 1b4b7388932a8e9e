// The parts of Pi's extension API that only the Pi package uses: flags, Sessions and the screen.
import type { PiApi, PiContext, PiCustomMessage, PiHooks } from "./protocol.ts";

/** What a hook or a command knows of the Pi that it runs in. */
export interface HostContext extends PiContext {
  mode: "tui" | "rpc" | "json" | "print";
  /** False in print and JSON modes, where `ui` does nothing. */
  hasUI: boolean;
  cwd: string;
  model: { provider: string; id: string } | undefined;
  /** Aborts with the run. Pi has none in `agent_before_settle`. */
  signal: AbortSignal | undefined;
  sessionManager: { getSessionId(): string };
  isIdle(): boolean;
  hasPendingMessages(): boolean;
  ui: PiContext["ui"] & {
    notify(message: string, type: "info" | "warning" | "error"): void;
    setStatus(key: string, text: string): void;
    setWorkingMessage(message?: string): void;
    setEditorText(text: string): void;
  };
}

/** A point at which a hook may add to the Session, and ask for another model call. */
export interface Boundary {
  outcome: string;
  entries: unknown[];
  continue: boolean;
}

/** A piece of the terminal interface. No line may be wider than `width`. */
export interface Component {
  render(width: number): string[];
  invalidate(): void;
}

interface HostHooks extends PiHooks {
  before_agent_start: { systemPrompt: string };
  session_start: unknown;
  session_shutdown: { reason: string };
  input: { text: string; source: string };
  turn_end: PiHooks["turn_end"] & Boundary;
  agent_before_settle: Boundary;
  agent_settled: { aborted: boolean };
}

/** What the package's default export is given. */
export interface HostApi extends Pick<PiApi, "sendMessage"> {
  on<Name extends keyof HostHooks>(
    name: Name,
    hook: (event: HostHooks[Name], context: HostContext) => unknown,
  ): void;
  registerFlag(name: string, options: { type: "string" | "boolean"; description: string }): void;
  /** Known only once every extension has loaded. */
  getFlag(name: "oversee-no-examine"): boolean | undefined;
  getFlag(name: string): string | undefined;
  registerCommand(
    name: string,
    options: { description: string; handler(args: string, context: HostContext): unknown },
  ): void;
  registerMessageRenderer(
    type: string,
    render: (message: PiCustomMessage) => Component | undefined,
  ): void;
  registerEntryRenderer<Data>(
    type: string,
    render: (entry: { data: Data }) => Component | undefined,
  ): void;
  /** Kept in the Session, and never sent to the model. */
  appendEntry(type: string, data: unknown): void;
  sendMessage(
    message: PiCustomMessage,
    options: { triggerTurn: boolean } | { deliverAs: "nextTurn" },
  ): void;
}

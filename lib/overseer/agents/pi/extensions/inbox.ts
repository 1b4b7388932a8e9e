// Runs inside Pi. Serialised by source.ts, so its function may use nothing else in this file.
import type { PiApi, PiContext, PiCustomMessage } from "../protocol.ts";

/**
 * Puts each correction that `take` gives into the Worker's very next model call, and never adds a
 * call. Pi awaits these hooks, whereas a `steer` from outside arrives one call late. Asking at the
 * last moment also lets the Supervisor drop a finding that the Worker has just fixed.
 */
export function deliverCorrections(
  pi: Pick<PiApi, "on" | "sendMessage">,
  take: (context: PiContext) => Promise<string | undefined>,
): void {
  const messageOf = (content: string): PiCustomMessage => (
    { customType: "countersign-correction", content, display: true }
  );
  /** Sent, but not yet in the history: a call that is retried must carry these again. */
  let unstored: string[] = [];

  pi.on("turn_end", async (event, context) => {
    const content = event.toolResults.length > 0 && await take(context);
    if (!content) return undefined;
    return { entries: [...event.entries, { type: "custom_message", ...messageOf(content) }] };
  });

  pi.on("context", async ({ messages }, context) => {
    unstored = unstored.filter((text) => !messages.some(({ content }) => content === text));
    const content = await take(context);
    if (content) {
      unstored.push(content);
      pi.sendMessage(messageOf(content), { triggerTurn: false });
    }
    if (unstored.length === 0) return undefined;
    const timestamp = Date.now();
    const added = unstored.map((text) => ({ role: "custom", timestamp, ...messageOf(text) }));
    return { messages: [...messages, ...added] };
  });
}

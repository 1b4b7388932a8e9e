// A message as several agents give it: one text, or a list of typed blocks.

interface Block {
  type: string;
  text?: string;
}

/** The blocks of one type. */
export function blocksOf<Each extends Block>(
  message: { content?: string | Each[] } | undefined,
  type: string,
): Each[] {
  const content = message?.content;
  return Array.isArray(content) ? content.filter((block) => block.type === type) : [];
}

/** The text of a message or of a tool's result. */
export function textOf(message: { content?: string | Block[] } | undefined): string {
  if (typeof message?.content === "string") return message.content;
  return blocksOf(message, "text").map((block) => block.text).join("\n");
}

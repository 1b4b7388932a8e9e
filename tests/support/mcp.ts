// The MCP SDK's own client, on a real server process.
import assert from "node:assert/strict";
import { Client } from "npm:@modelcontextprotocol/sdk@^1.32.3/client/index.js";
import { StdioClientTransport } from "npm:@modelcontextprotocol/sdk@^1.32.3/client/stdio.js";

/** `call` gives a result, or throws the error's `{code, message, details}`. `noise` is all else that was printed. */
export async function connect([command, ...args], env, cwd) {
  const transport = new StdioClientTransport({ command, args, env, cwd, stderr: "pipe" });
  const client = new Client({ name: "tests", version: "0" });
  const noise = [];
  transport.stderr.on("data", (text) => noise.push(String(text)));
  client.onerror = (error) => noise.push(error.message);
  await client.connect(transport);
  return {
    client,
    noise,
    async call(name, input) {
      const { content: [block, ...others], isError } = await client.callTool({
        name,
        arguments: input,
      });
      assert.deepEqual([block.type, others], ["text", []]);
      if (!isError) return JSON.parse(block.text);
      assert.ok(block.text.length < 16_000);
      throw JSON.parse(block.text);
    },
    [Symbol.asyncDispose]: () => client.close(),
  };
}

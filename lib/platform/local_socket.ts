// A socket in a private folder, for short talks between two of our own processes.
// A socket's path may have only about 100 bytes, so both sides move into the folder first.
import { connect, type Server, type Socket } from "node:net";
import process from "node:process";
import { codeOf } from "../base/errors.ts";

/** The socket's name in its folder. It is there only while a process listens, or after a crash. */
const SOCKET_NAME = "socket";

/** Connects to the process that listens in `folder`, if there is one. Changes the working folder. */
export function connectIn(folder: string): Promise<Socket | undefined> {
  return new Promise<Socket>((resolve, reject) => {
    process.chdir(folder);
    const socket = connect({ path: SOCKET_NAME }, () => resolve(socket));
    socket.on("error", reject);
  }).catch((error) => {
    if (["ENOENT", "ECONNREFUSED", "ECONNRESET"].includes(codeOf(error) ?? "")) return undefined;
    throw error;
  });
}

function listen(server: Server): Promise<boolean> {
  return new Promise((resolve, reject) => {
    server.once(
      "error",
      (error) => codeOf(error) === "EADDRINUSE" ? resolve(false) : reject(error),
    );
    server.listen(SOCKET_NAME, () => resolve(true));
  });
}

/** Listens in `folder`, unless another process does already. Changes the working folder. */
export async function listenIn(folder: string, server: Server): Promise<boolean> {
  process.chdir(folder);
  if (await listen(server)) return true;
  const other = await connectIn(folder);
  other?.destroy();
  if (other) return false;
  // A process that was killed has left its socket behind.
  const { rm } = await import("node:fs/promises");
  await rm(SOCKET_NAME, { force: true });
  return listen(server);
}

/** The first line that arrives, or undefined if the other side goes away before it is whole. */
export function firstLine(socket: Socket): Promise<string | undefined> {
  return new Promise((resolve) => {
    let text = "";
    socket.setEncoding("utf8").on("data", (chunk: string) => {
      text += chunk;
      if (chunk.includes("\n")) resolve(text.slice(0, text.indexOf("\n")));
    });
    socket.on("error", () => resolve(undefined)).on("close", () => resolve(undefined));
  });
}

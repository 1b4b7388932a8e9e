// An HTTP proxy on loopback. Whatever host is asked for, it reaches only one loopback port.
import { once } from "node:events";
import { createServer, request } from "node:http";
import { connect } from "node:net";
import { pipeline } from "node:stream";

/** `seen` has each request's method, target and proxy credentials. */
export async function startProxy(port, { tunnels = false } = {}) {
  const seen = [];
  const note = ({ method, url, headers }) =>
    seen.push([method, url, headers["proxy-authorization"]]);
  const server = createServer((incoming, outgoing) => {
    note(incoming);
    const { method, headers, url } = incoming;
    const path = new URL(url).pathname;
    const onward = request({ host: "127.0.0.1", port, method, headers, path }, (answer) => {
      answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers));
    });
    incoming.pipe(onward);
  });
  server.on("connect", (incoming, socket) => {
    note(incoming);
    if (!tunnels) return socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    pipeline(socket, connect(port, "127.0.0.1"), socket, () => {});
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    address: `127.0.0.1:${server.address().port}`,
    seen,
    async [Symbol.asyncDispose]() {
      server.closeAllConnections();
      await once(server.close(), "close");
    },
  };
}

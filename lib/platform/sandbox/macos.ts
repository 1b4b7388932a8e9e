// Confines a program on macOS, with the system's own `sandbox-exec`. There is no overlay there.

/**
 * Writes are refused outside `writable`, and so are sockets outside it and every host but this one.
 * macOS has no private loopback, so a server on localhost can still be reached.
 */
export function seatbelt(writable: readonly string[], hidden: readonly string[]): string[] {
  const under = (path: string) => `(subpath ${JSON.stringify(path)})`;
  const profile = [
    "(version 1)",
    "(allow default)",
    "(deny file-write*)",
    `(allow file-write* ${[...writable, "/dev"].map(under).join(" ")})`,
    "(deny network-outbound)",
    '(allow network-outbound (remote ip "localhost:*"))',
    ...writable.map((path) => `(allow network-outbound (remote unix-socket ${under(path)}))`),
    "(deny signal)",
    "(allow signal (target same-sandbox))",
    ...hidden.map((path) => `(deny file-read* ${under(path)})`),
  ];
  return ["/usr/bin/sandbox-exec", "-p", profile.join("\n")];
}

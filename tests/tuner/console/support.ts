// A console in the test's own process, visited with no browser.
import { tunerContext } from "../../../lib/app/tuner_context.ts";
import { consoleApp } from "../../../lib/tuner/console/app.ts";
import { until } from "../../support/scratch.ts";

/** What a person reads in a page. */
export const textOf = (html) => html.replace(/<(style|script)>[^]*?<\/\1>|<[^>]*>/g, "");

/** A console in this process, on the world's folders and clock, or on its own `store` and `now`. */
function appOn(w, more) {
  const { env, store, now = () => Date.now() + (w.skew ?? 0) } = w;
  return consoleApp({
    context: tunerContext({ env: { ...env, ...more }, store, now }),
    secret: "s",
  });
}

/** Such a console on loopback, for a browser. */
export function servedConsole(w) {
  const app = appOn(w);
  const options = { hostname: "127.0.0.1", port: 0, onListen() {} };
  const server = Deno.serve(options, (request) => app.answer(request, server.addr.port));
  return {
    link: (path) =>
      `http://127.0.0.1:${server.addr.port}${path}${path.includes("?") ? "&" : "?"}key=s`,
    [Symbol.asyncDispose]: () => app.close().then(() => server.shutdown()),
  };
}

/** Such a console, visited with no browser. Redirects are followed. */
export function consoleOn(w, more = {}) {
  const app = appOn(w, more);
  async function visit(path, form) {
    const url = new URL(path, "http://127.0.0.1:1");
    url.searchParams.set("key", "s");
    const post = form && { method: "POST", body: new URLSearchParams(form) };
    const response = await app.answer(
      new Request(url, { headers: { host: url.host }, ...post }),
      1,
    );
    const next = response.headers.get("location");
    if (next) return visit(next);
    const html = await response.text();
    const field = (name) => new RegExp(`name="${name}" value="([^"]*)"`).exec(html)?.[1];
    const text = textOf(html);
    const links = [...html.matchAll(/<a [^>]*href="([^"]*)"[^>]*>([^<]*)/g)];
    const follow = (name) =>
      visit(links.find(([, , label]) => label.startsWith(name))[1].replaceAll("&amp;", "&"));
    return { path, status: response.status, html, text, field, follow };
  }
  const answer = (page, fields) =>
    visit("/answer", {
      id: page.field("id"),
      fingerprint: page.field("fingerprint"),
      decision: "approve",
      sawRisks: "on",
      name: "Zhao Min",
      ...fields,
    });
  const showing = (path, pattern) =>
    until(async () => pattern.test((await visit(path)).text), String(pattern));
  return { visit, answer, showing };
}

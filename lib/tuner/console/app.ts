// The console's routes. It decides nothing itself: every act goes through the gate.
import { type Context, Hono } from "npm:hono@^4.13.28";
import { bodyLimit } from "npm:hono@^4.13.28/body-limit";
import { CountersignError } from "../../base/errors.ts";
import { markup } from "../../base/text/html/markup.ts";
import { auditWords } from "../locales/audit_words.ts";
import { pageWords } from "../locales/page_words.ts";
import { recordAnswer } from "./answers.ts";
import { auditDownload, auditsScreen } from "./audits.ts";
import { signatureIn } from "./forms.ts";
import { mayEnter, turnedAway } from "./guard.ts";
import { historyDownload, historyScreen } from "./history.ts";
import type { EvidenceFile } from "./pages/file.ts";
import { policyScreen } from "./policy.ts";
import { replayDownload, replaysScreen } from "./replays.ts";
import {
  CONSOLE_POLICY,
  type Fields,
  linkTo,
  renderScreen,
  type Screen,
  type Site,
} from "./site.ts";
import { rememberedNames } from "./tenants.ts";
import { troubleInWords } from "./trouble.ts";
import { guidedScreen } from "./guided_screen.ts";
import { GuidedChange } from "./guided_change.ts";
import { waitingScreen } from "./waiting.ts";

const MAX_FORM_BYTES = 16 * 1024;
/** How many undos and drafts are remembered. */
const MOST_RUNS = 50;
const SEE_OTHER = 303;

const HEADERS = {
  "content-security-policy": CONSOLE_POLICY,
  // With no referrer at all, a browser would send a form with the Origin "null".
  "referrer-policy": "same-origin",
  "cache-control": "no-store",
  "cross-origin-resource-policy": "same-origin",
  "x-content-type-options": "nosniff",
};

/** A console that is ready to be served. */
export interface ConsoleApp {
  /** Answers a request that came in on `port`. */
  answer(request: Request, port: number): Promise<Response>;
  /** Cancels the changes that are under way, and waits for a save that has begun. */
  close(): Promise<void>;
}

async function formOf({ req }: Context): Promise<Fields> {
  return Object.fromEntries(new URLSearchParams(await req.text()));
}

function download({ name, html }: EvidenceFile): Response {
  const headers = {
    "content-type": "text/html; charset=utf-8",
    "content-disposition": `attachment; filename="${name}"`,
  };
  return new Response(html, { headers });
}

function routesOf(site: Site, runs: Map<string, GuidedChange>): Hono {
  const { context } = site;
  const { text } = context;
  const words = pageWords(text);
  const nameOf = rememberedNames(context);
  let lastAnswer: Promise<unknown> = Promise.resolve();
  const show = (c: Context, screen: Screen): Response =>
    c.html(renderScreen(site, screen), screen.trouble ? 503 : 200);
  function troubled(c: Context, trouble: string, status: 400 | 404 | 503): Response {
    const content = markup`<p><a class="button" href="${linkTo(site, "/")}">${words.back}</a></p>`;
    return c.html(renderScreen(site, { trouble, content }), status);
  }
  function runNamedIn(c: Context): GuidedChange {
    const run = runs.get(c.req.query("id") ?? "");
    if (run) return run;
    const { gone } = c.req.path.startsWith("/draft") ? auditWords(text).steps : words.undo;
    throw new CountersignError("invalid", "unknown_undo", gone);
  }

  const app = new Hono();
  app.post("*", bodyLimit({ maxSize: MAX_FORM_BYTES }));
  app.notFound((c) => troubled(c, words.notFound, 404));
  app.onError((error, c) => {
    if ("getResponse" in error) return error.getResponse();
    const isInvalid = error instanceof CountersignError && error.kind === "invalid";
    return troubled(c, troubleInWords(context, error), isInvalid ? 400 : 503);
  });

  app.get("/", async (c) => show(c, await waitingScreen(site, nameOf, c.req.query())));
  app.get("/policy", async (c) => show(c, await policyScreen(site, c.req.query())));
  app.get("/history", async (c) => show(c, await historyScreen(site, c.req.query())));
  app.get("/replays", async (c) => show(c, await replaysScreen(site, c.req.query())));
  app.get("/audits", async (c) => show(c, await auditsScreen(site, c.req.query())));
  app.get("/audits/file", async (c) => download(await auditDownload(site, c.req.query())));
  app.get(
    "/history/file",
    async (c) => download(await historyDownload(site, c.req.query())),
  );
  app.get(
    "/replays/file",
    async (c) => download(await replayDownload(site, c.req.query())),
  );

  app.post("/answer", async (c) => {
    const form = await formOf(c);
    const { id = "", fingerprint = "", decision } = form;
    if (decision !== "approve" && decision !== "reject") {
      throw new CountersignError("invalid", "invalid_input", text.errors.inputNotObject);
    }
    const granted = decision === "approve";
    const signature = signatureIn(form, text, { needsReason: !granted });
    const answer = { id, fingerprint, granted, sawRisks: Boolean(form.sawRisks), ...signature };
    // One at a time, so that two tabs never act on what the other has just changed.
    const turn = lastAnswer.then(() => recordAnswer(context, answer));
    lastAnswer = turn.catch(() => {});
    const { refused, warnings = [] } = await turn;
    if (warnings.length > 0) return troubled(c, warnings.join("\n"), 503);
    if (!refused) return c.redirect(linkTo(site, "/"), SEE_OTHER);
    const card = `#change-${encodeURIComponent(id)}`;
    return c.redirect(linkTo(site, "/", { said: refused, id }) + card, SEE_OTHER);
  });

  for (const kind of ["undo", "draft"] as const) {
    const path = `/${kind}`;
    app.get(path, async (c) => show(c, await guidedScreen(site, runNamedIn(c), nameOf)));
    app.post(path, async (c) => {
      const { tenant: tenantId = "", entry: entryId = "", recruiter } = await formOf(c);
      const run = new GuidedChange(context, { kind, tenantId, entryId, recruiter });
      runs.set(run.id, run);
      if (runs.size > MOST_RUNS) runs.delete(runs.keys().next().value!);
      return c.redirect(linkTo(site, path, { id: run.id }), SEE_OTHER);
    });
    app.post(`${path}/next`, async (c) => {
      const run = runNamedIn(c);
      const form = await formOf(c);
      if (form.step === "evaluate") await run.evaluate(form.voids ?? "");
      if (form.step === "confirm") run.confirm(signatureIn(form, text).name);
      if (form.step === "cancel") run.cancel();
      return c.redirect(linkTo(site, path, { id: run.id }), SEE_OTHER);
    });
  }
  return app;
}

/** Makes a console. A request that {@link mayEnter} refuses reaches none of its routes. */
export function consoleApp(site: Site): ConsoleApp {
  const runs = new Map<string, GuidedChange>();
  const routes = routesOf(site, runs);
  return {
    async answer(request, port) {
      const isAllowed = mayEnter(request, { secret: site.secret, port });
      const response = isAllowed ? await routes.fetch(request) : turnedAway();
      for (const [name, value] of Object.entries(HEADERS)) response.headers.set(name, value);
      return response;
    },
    async close() {
      for (const run of runs.values()) run.cancel();
      await Promise.all([...runs.values()].map((run) => run.idle));
    },
  };
}

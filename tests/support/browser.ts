// Headless Chromium from the PATH, for pages on loopback and in files.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "npm:playwright-core@1.66.1";
import { scratch } from "./scratch.ts";

function findChromium() {
  const folders = Deno.env.get("PATH").split(delimiter);
  const paths = ["chromium", "chromium-browser", "google-chrome"]
    .flatMap((name) => folders.map((folder) => join(folder, name)));
  const found = paths.find((path) => existsSync(path));
  if (!found) throw new Error("these tests need chromium on the PATH");
  return found;
}

/**
 * Use as `await using browser = await startBrowser()`. `faults` collects what no page may do:
 * throw, break its content security policy, open a dialog, or ask another host for anything.
 */
export async function startBrowser() {
  const s = scratch();
  const chrome = await chromium.launch({
    executablePath: findChromium(),
    env: s.env,
    args: ["--disable-gpu", "--disable-quic", "--disable-background-networking"],
  });
  const faults = [];
  return {
    faults,
    /** A new tab. `options` are Playwright's, such as `colorScheme` and `viewport`. */
    async open(url, options = {}) {
      const page = await chrome.newPage(options);
      page.setDefaultTimeout(90_000);
      page.on("pageerror", (error) => faults.push(error.message));
      page.on("dialog", (dialog) => (faults.push(dialog.message()), dialog.dismiss()));
      page.on("console", (line) => {
        if (line.text().includes("Content Security Policy")) faults.push(line.text());
      });
      page.on("request", (request) => {
        const asked = new URL(request.url());
        if (asked.protocol !== "data:" && asked.host !== new URL(url).host) faults.push(asked.href);
      });
      await page.goto(url);
      return page;
    },
    async [Symbol.asyncDispose]() {
      await chrome.close();
      s[Symbol.dispose]();
    },
  };
}

/** Whether a page is wider than its window. */
export function scrollsSideways(page) {
  return page.evaluate("document.documentElement.scrollWidth > innerWidth");
}

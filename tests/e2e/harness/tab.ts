import type { Page } from "./browser.ts";
import { until } from "./until.ts";

export interface Tab {
  /** Playwright's page. */
  readonly page: Page;
  /** Uncaught errors, console errors and requests to another origin, so far. Assert it is empty. */
  readonly problems: string[];
  /** Really hides the page: its timers are slowed. In Chromium its frames stop too. */
  hide(): Promise<void>;
  show(): Promise<void>;
}

/** Watches a blank page for problems, then loads `url` in it. */
export async function openTab(
  page: Page,
  url: string,
  setHidden: (hidden: boolean) => Promise<unknown>,
): Promise<Tab> {
  const problems: string[] = [];
  const { host } = new URL(url);

  function checkAddress(address: string): void {
    const isOutside = /^(http|ws)s?:/.test(address) && new URL(address).host !== host;
    if (isOutside) problems.push(`outside request: ${address}`);
  }

  page.on("pageerror", (error) => problems.push(`uncaught: ${error.message}`));
  page.on("console", (line) => line.type() === "error" && problems.push(`console: ${line.text()}`));
  page.on("request", (request) => checkAddress(request.url()));
  page.on("websocket", (socket) => checkAddress(socket.url()));
  await page.goto(url);

  async function become(state: "hidden" | "visible"): Promise<void> {
    await setHidden(state === "hidden");
    const read = () => page.evaluate(() => document.visibilityState);
    await until(`the page to be ${state}`, async () => await read() === state);
  }

  return { page, problems, hide: () => become("hidden"), show: () => become("visible") };
}

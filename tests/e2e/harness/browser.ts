// The system's own browsers, headless, with background throttling left on as a player has it.

import { chromium, firefox } from "npm:playwright-core@1.64.1";
import { freePort, HAS_OWN_NETWORK } from "./network.ts";
import { requireProgram } from "./programs.ts";
import { openTab, type Tab } from "./tab.ts";

export type { Page } from "npm:playwright-core@1.64.1";

export interface Browser extends AsyncDisposable {
  /** Opens a page in a window of its own, so that all that are open stay visible. */
  open(url: string): Promise<Tab>;
}

/** Small, because WebGL is drawn by the processor. */
const VIEWPORT = { width: 640, height: 400 };

/** Playwright passes these unless told not to, and they mask every hidden-tab bug. */
const UNTHROTTLING_FLAGS = [
  "--disable-background-timer-throttling",
  "--disable-backgrounding-occluded-windows",
  "--disable-renderer-backgrounding",
];

/** Firefox's own defaults, which Playwright overrides for the same reason. */
const THROTTLING_PREFERENCES = {
  "dom.min_background_timeout_value": 1000,
  "dom.min_background_timeout_value_without_budget_throttling": 1000,
  "dom.timeout.enable_budget_timer_throttling": true,
};

const LOOPBACK_FLAGS = [
  "--allow-loopback-in-peer-connection",
  "--disable-features=WebRtcHideLocalIpsWithMdns",
];

const MICROPHONE_FLAGS = {
  granted: ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"],
  denied: ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream=deny"],
};

const LOOPBACK_PREFERENCES = {
  "media.peerconnection.ice.loopback": true,
  "media.peerconnection.ice.obfuscate_host_addresses": false,
};

/** A fake microphone, which beeps, and the player's answer when a page asks for it. */
export interface BrowserOptions {
  microphone?: "granted" | "denied";
}

/** Starts Chromium. Playwright's own flags turn off its background networking. */
export async function launchChromium({ microphone }: BrowserOptions = {}): Promise<Browser> {
  await using stack = new AsyncDisposableStack();
  const port = freePort();

  const launched = await chromium.launch({
    executablePath: requireProgram("chromium"),
    ignoreDefaultArgs: UNTHROTTLING_FLAGS,
    args: [
      `--remote-debugging-port=${port}`,
      "--disable-quic",
      // WebGL needs the emulated graphics card. The rest of a page is cheaper to draw without it.
      ...["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-gpu-compositing"],
      ...(HAS_OWN_NETWORK ? [] : LOOPBACK_FLAGS),
      ...(microphone ? MICROPHONE_FLAGS[microphone] : []),
    ],
  });
  stack.defer(() => launched.close());

  // The pages of a browser that Playwright launched always count as visible. Not so on a second
  // connection that asks for no defaults.
  const browser = await chromium.connectOverCDP(`http://127.0.0.1:${port}`, { noDefaults: true });
  stack.defer(() => browser.close());
  const devtools = await browser.newBrowserCDPSession();
  const [context] = browser.contexts();

  // Chromium offers a loopback address only to a page that may use the camera.
  if (!HAS_OWN_NETWORK) await context.grantPermissions(["camera", "microphone"]);

  async function newWindow() {
    const [page, { targetId }] = await Promise.all([
      context.waitForEvent("page"),
      devtools.send("Target.createTarget", { url: "about:blank", newWindow: true }),
    ]);
    const { windowId } = await devtools.send("Browser.getWindowForTarget", { targetId });
    await page.setViewportSize(VIEWPORT);
    return { page, windowId };
  }

  // One window at a time, or two that open together could be mistaken for each other.
  let latest: Promise<unknown> = Promise.resolve();

  return Object.assign(stack.move(), {
    async open(url: string) {
      const opening = latest.then(newWindow);
      latest = opening;
      const { page, windowId } = await opening;

      return openTab(page, url, (hidden) => {
        const windowState = hidden ? "minimized" : "normal";
        return devtools.send("Browser.setWindowBounds", { windowId, bounds: { windowState } });
      });
    },
  });
}

/** Starts an ordinary Firefox, driven over WebDriver BiDi. */
export async function launchFirefox({ microphone }: BrowserOptions = {}): Promise<Browser> {
  const browser = await firefox.launch({
    channel: "moz-firefox",
    executablePath: requireProgram("firefox"),
    firefoxUserPrefs: {
      ...THROTTLING_PREFERENCES,
      ...(HAS_OWN_NETWORK ? {} : LOOPBACK_PREFERENCES),
      "media.navigator.streams.fake": microphone === "granted",
      "media.navigator.permission.disabled": microphone === "granted",
    },
  });

  return {
    async open(url) {
      const page = await browser.newPage({ viewport: VIEWPORT });

      // A blank tab in front hides the page.
      const hide = "void (globalThis.coveringTab = open('about:blank'))";
      const show = "globalThis.coveringTab.close()";
      return openTab(page, url, (hidden) => page.evaluate(hidden ? hide : show));
    },
    [Symbol.asyncDispose]: () => browser.close(),
  };
}

import { existsSync } from 'node:fs';
import { chromium } from 'playwright-core';
import which from 'which';

// The shell has no window of its own to draw, so it leaves more of the processor to the workbench.
const NAMES = [
  'chromium-headless-shell',
  'chromium',
  'chromium-browser',
  'google-chrome',
  'microsoft-edge',
];
const PLACES = [
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
  '/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge',
  chromium.executablePath(),
];

/** Nothing but the workbench on this machine can be reached. */
const OFFLINE = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost',
];

/** A page that lives for a few minutes spends more on optimising its code than that saves. */
const UNOPTIMISED = '--js-flags=--no-turbofan --no-maglev';

/** A Chromium, Chrome or Edge that is installed. None is ever downloaded. */
export const BROWSER =
  NAMES.map((name) => which.sync(name, { nothrow: true })).find((path) => path !== null) ??
  PLACES.find((path) => existsSync(path));

export function launchBrowser({ lean = false } = {}) {
  if (!BROWSER) {
    throw new Error('The workbench needs a browser: install Chromium, Chrome or Edge.');
  }
  return chromium.launch({
    executablePath: BROWSER,
    args: lean ? [...OFFLINE, UNOPTIMISED] : OFFLINE,
  });
}

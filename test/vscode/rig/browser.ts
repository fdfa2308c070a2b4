import { existsSync } from 'node:fs';
import { chromium } from 'playwright-core';
import { run, which } from '../../../scripts/lib/shell';

function installedChromium() {
  const playwrights = chromium.executablePath();
  return (
    which('chromium', 'chromium-browser', 'google-chrome') ??
    (existsSync(playwrights) ? playwrights : undefined)
  );
}

/** A Chromium from the PATH, else from apt when run as root, else from Playwright. */
export function findChromium() {
  if (installedChromium()) return installedChromium();
  if (process.getuid?.() === 0 && which('apt-get')) {
    run('apt-get', ['update', '-qq']);
    run('apt-get', ['install', '-y', '-qq', '--no-install-recommends', 'chromium', 'fonts-dejavu-core'], {
      env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
    });
  } else {
    run('npx', ['playwright-core', 'install', 'chromium']);
  }
  if (!installedChromium()) throw new Error('Chromium is missing');
  return installedChromium();
}

/** Headless, with WebGL in software and no way out of this machine. */
export function launchBrowser() {
  return chromium.launch({
    executablePath: findChromium(),
    args: [
      '--use-angle=swiftshader',
      '--enable-unsafe-swiftshader',
      '--disable-gpu-compositing', // or the whole workbench would be drawn through SwiftShader
      '--disable-quic',
      '--no-first-run',
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-sync',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
    ],
  });
}

// Real VS Code for mocha: one installation and one window, shared by every test file.
import assert from 'node:assert/strict';
import { findCodeServer } from '../../../scripts/lib/code-server';
import { findChromium } from './browser';
import { Installation } from './installation';
import { Window } from './window';

export { eventually } from './eventually';
export { Panel } from './panel';
export { isNear, Picture, type Colour } from './picture';
export type { Window };

const setUpTimeout = 600_000;
const window = new Window();
let installation: Promise<Installation> | undefined;
let opened: Promise<Window> | undefined;
let missing: string | undefined;

after(() =>
  installation?.then(
    (started) => started.stop(),
    () => {}, // reported by the hook that started it
  ),
);

/** A suite past the main paths. Each test in VS Code takes seconds, so `npm test` skips these. */
export const describeThoroughly = (title: string, tests: (this: Mocha.Suite) => void) =>
  process.env.MESHLENS_THOROUGH
    ? describe(title, tests)
    : describe.skip(`${title} (npm run test:all)`, tests);

/** Where VS Code cannot be had, skips the calling suite, or in CI fails it. */
export function requireVsCode(context: Mocha.Context) {
  context.timeout(setUpTimeout);
  try {
    if (!installation && !missing) {
      findCodeServer();
      findChromium();
    }
  } catch (error) {
    if (process.env.CI) throw error;
    missing = (error as Error).message;
  }
  if (missing) {
    console.log(`    Skipped, since VS Code cannot be run here: ${missing}`);
    context.skip();
  }
}

/** Starts VS Code on first use. */
export function installationFor(context: Mocha.Context) {
  requireVsCode(context);
  return (installation ??= Installation.start());
}

/** Call in a `describe`: the shared window, ready when its tests run, with no editor, toast, file or step. */
export function useVsCode() {
  before(async function () {
    const started = await installationFor(this);
    await (opened ??= window.open(started));
    await window.closeEditors();
    await window.clearNotifications();
    started.forgetSteps();
    window.emptyWorkspace();
  });
  beforeEach(function () {
    this.currentTest.timeout(Math.max(this.currentTest.timeout(), 180_000));
  });
  afterEach(async function () {
    const errors = window.errors.splice(0);
    // VS Code's Git extension complains when a test's repository is removed.
    const ours = errors.filter((error) => /(?<!extensions\/git\/)dist\/\w+\.js|THREE\./.test(error));
    if (this.currentTest.state !== 'failed')
      return assert.deepEqual(ours, [], 'a panel had an uncaught error');
    console.log([await window.screenshot(`failed-${this.currentTest.title}`), ...errors].join('\n'));
  });
  return window;
}

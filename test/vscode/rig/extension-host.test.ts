// Runs test/vscode/host/*.ts, the mocha suites that use the `vscode` API, inside the extension host.
import assert from 'node:assert/strict';
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { build } from 'esbuild';
import { oldestVsCode } from '../../../scripts/lib/code-server';
import { root } from '../../../scripts/lib/shell';
import { scratchFolder } from '../../support/files';
import { installationFor } from '.';
import { runInDesktop } from './desktop';
import type { HostResult } from './host-runner';
import type { Installation } from './installation';

const desktop = process.env.MESHLENS_VSCODE === 'desktop';
const suites = path.join(root, 'test/vscode/host');
const folder = path.join(root, 'build/host-tests');
const bundle = path.join(folder, 'tests.js');
const resultsFile = path.join(folder, 'results.json');
const workspace = path.join(folder, 'workspace');

/** In code-server, the tests that drive the window cover the main path too, so `npm test` spares itself this one. */
const withMainPath = desktop || oldestVsCode || process.env.MESHLENS_THOROUGH;

/** `home` has VS Code's own state. */
async function bundleSuites(home: string) {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(workspace, { recursive: true });
  const requires = readdirSync(suites)
    .filter((file) => withMainPath || file !== 'main-path.ts')
    .map((file) => `require(${JSON.stringify(path.join(suites, file))});`);
  const contents = `import { runSuites } from './host-runner';
    export const run = () => {
      process.chdir(${JSON.stringify(root)});
      process.env.MESHLENS_TEST_HOME = ${JSON.stringify(home)};
      return runSuites(() => { ${requires.join('')} }, ${JSON.stringify(resultsFile)});
    };`;
  await build({
    stdin: { contents, resolveDir: __dirname },
    outfile: bundle,
    bundle: true,
    platform: 'node',
    packages: 'external',
  });
  // With an empty extension under development, the one under test is the installed .vsix.
  const manifest = { name: 'host-tests', publisher: 'meshlens', version: '0.0.0', engines: { vscode: '*' } };
  writeFileSync(path.join(folder, 'package.json'), JSON.stringify(manifest));
}

async function runInCodeServer(installation: Installation) {
  const page = await installation.newPage();
  const log = [];
  let exit;
  const exited = new Promise((resolve) => (exit = resolve));
  await page.exposeFunction('codeAutomationLog', (_level, args) => log.push(args.join(' ')));
  await page.exposeFunction('codeAutomationExit', exit);
  await page.goto(
    installation.url(workspace, { extensionDevelopmentPath: folder, extensionTestsPath: bundle }),
  );
  const code = await exited;
  await page.close();
  assert.equal(code, 0, log.join('\n'));
}

describe('the extension host', () => {
  it('passes its suites', async function () {
    this.timeout(600_000);
    const installation = desktop ? undefined : await installationFor(this);
    // Short, since VS Code puts a socket there.
    const home = installation?.server.home ?? scratchFolder();
    await bundleSuites(home);
    await (installation
      ? runInCodeServer(installation)
      : runInDesktop({ tests: bundle, emptyExtension: folder, workspace, home }));

    const results: HostResult[] = JSON.parse(readFileSync(resultsFile, 'utf8'));
    for (const { title, state } of results) console.log(`      ${state}: ${title}`);
    const failures = results.filter(({ state }) => state === 'failed');
    assert.ok(failures.length === 0, failures.map(({ title, error }) => `${title}\n${error}`).join('\n\n'));
    assert.ok(
      results.some(({ state }) => state === 'passed'),
      'no test ran',
    );
  });
});

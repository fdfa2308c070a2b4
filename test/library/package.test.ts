// The library as its users get it: from the tarball, in a project outside the checkout.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../support/files';

const FROM_COMMONJS = `
  import meshlens = require('meshlens');
  async function misuse(mesh: meshlens.Mesh) {
    // @ts-expect-error: a misspelt option
    await mesh.simplify({ triangle: 4 });
    // @ts-expect-error: no such choice
    await mesh.boolean(mesh, { kind: 'xor' });
    // @ts-expect-error: an open mesh has none
    const volume: number = (await mesh.inspect()).volume;
  }
  // It is never closed, and the process ends all the same.
  meshlens.open('small.glb').then((mesh) => console.log(mesh.info.triangles));
`;

describe('the library, installed from its tarball', () => {
  const project = scratchFolder();
  function run(program: string, args: string[], cwd = project) {
    // Without what `npm test` tells its children about the checkout.
    const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('npm_')));
    const { status, stdout, stderr } = spawnSync(program, args, {
      cwd,
      env,
      encoding: 'utf8',
      timeout: 240_000,
    });
    assert.equal(status, 0, stdout + stderr);
    return stdout;
  }

  before(function () {
    this.timeout(600_000);
    const tarball = run('npm', ['pack', '--ignore-scripts', '--silent', '--pack-destination', project], '.');
    writeFileSync(join(project, 'package.json'), '{}');
    run('npm', ['install', '--offline', '--no-audit', '--no-fund', `./${tarball.trim()}`]);

    const [, example] = /^```ts\n(.*?)^```/ms.exec(readFileSync('docs/library.md', 'utf8'));
    writeFileSync(join(project, 'example.mts'), example);
    writeFileSync(join(project, 'common.cts'), FROM_COMMONJS);
    copyFileSync('media/sample.ply', join(project, 'scan.ply'));
    const flags = ['--strict', '--module', 'nodenext', '--target', 'es2022', '--skipDefaultLibCheck'];
    run(process.execPath, [require.resolve('typescript/bin/tsc'), ...flags, 'example.mts', 'common.cts']);
  });

  it("passes tsc --strict and runs the manual's example, from ESM and CommonJS", () => {
    const lines = run(process.execPath, ['example.mjs']).trim().split('\n');
    const printed = Object.fromEntries(lines.map((line) => line.split(': ')));
    assert.equal(printed.holes, '1');
    assert.ok(printed['largest error'] > 0 && printed['largest error'] < 1, printed['largest error']);
    assert.ok(printed.volume > 5e5 && printed.volume < 2e6, printed.volume);
    assert.equal(printed.verdict, 'Watertight, one part, volume 0.167');
    assert.equal(printed.kind, 'input');
    assert.match(run(process.execPath, ['common.cjs']), /^(19999|20000)\n$/);
  });

  it("has declarations that stand alone, with the options' descriptions", () => {
    const declarations = readFileSync(join(project, 'node_modules/meshlens/dist/library/index.d.ts'), 'utf8');
    assert.doesNotMatch(declarations, /\bimport\b|: any\b| --[a-z]/);
    assert.match(declarations, /\/\*\* Above 0 sharpens.*Default: `1\.5`.* \*\/\n +boost\?: number;/);
  });
});

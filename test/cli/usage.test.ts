import assert from 'node:assert/strict';
import { linkSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { setTimeout } from 'node:timers/promises';
import { ProgressBar } from '../../extension/cli/terminal/progress-bar';
import { canLink, needsPosix } from '../support/platform';
import { cube } from '../support/shapes';
import { Shell } from './support';

const noGpu = { CUDA_VISIBLE_DEVICES: '-1' };

describe('the command line', () => {
  const shell = new Shell();
  before(() => {
    shell.writeObj('cube.obj', cube());
    shell.write('bad.obj', 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 9\n');
    (canLink() ? symlinkSync : linkSync)(join(shell.folder, 'cube.obj'), join(shell.folder, 'link.obj'));
  });

  for (const [args, message] of [
    ['simplfy', /unknown command.*Did you mean simplify/],
    ['normals cube.obj', /--output/],
    ['normals cube.obj -o n.npy --weight heavy', /angle, area, uniform/],
    ['normals cube.obj -o n.npy --memory-limit lots', /64MiB/],
    ['normals cube.obj -o n.txt', /^n\.txt: .*\.npy/],
    ['normals cube.obj -o nowhere/n.npy', /no folder nowhere/],
    ['normals missing.obj -o n.npy', /^missing\.obj: /],
    ['normals bad.obj -o n.npy', /^bad\.obj: .*line 4/i],
    ['convert cube.obj link.obj', /also an input/],
    ['simplify cube.obj -o o.obj', /--triangles, --ratio or --max-error/],
    ['simplify cube.obj -o o.obj --ratio 0.5 --triangles 6', /cannot be used with/],
    ['simplify cube.obj -o o.obj --ratio 25', /at most 1/],
    ['winding cube.obj -o w.npy', /--points or --grid/],
    ['winding cube.obj -o w.npy --grid 4,4', /NX,NY,NZ/],
    ['winding cube.obj -o w.npy --grid 4 --bounds=0,0,0,1,,1', /six numbers/],
    ['winding cube.obj -o w.npy --grid 4 --bounds=0,0,0,1,-1,1', /Y0 < Y1/],
    ['inspect cube.obj --fail-on hole', /--fail-on must be a list of .*holes, .*not "hole"/],
  ] as const) {
    it(`refuses ${args}`, () => shell.refuses(args, message));
  }

  it('prints help', () => {
    const { status, stdout } = shell.run('winding --help');
    assert.equal(status, 0);
    assert.match(stdout, /--grid[^]*--memory-limit/);
  });

  it('says why it falls back to the CPU, and refuses to where CUDA was asked for', () => {
    const devices = JSON.parse(shell.run('devices --json', noGpu).stdout);
    assert.equal(devices.backend, 'cpu');
    assert.match(devices.reason, /CUDA|GPU|driver/);
    assert.match(shell.run('normals cube.obj -o n.npy', noGpu).stdout, /Back end +.*(CUDA|GPU|driver).*CPU/);
    shell.refuses('devices --backend cuda', /CUDA was asked for/, noGpu);
    shell.refuses('normals cube.obj -o m.npy --backend cuda', /CUDA was asked for/, noGpu);
  });

  it('keeps control characters in a name off the terminal, and the name whole in JSON', function () {
    needsPosix(this);
    const name = 'a\x1b]0;title\x07\n\x9b\u202e.obj';
    shell.writeObj(name, cube());
    const json = shell.run(['convert', name, 'out.ply', '--json']).stdout;
    assert.equal(JSON.parse(json).file, name);
    const failure = shell.run(['convert', `missing-${name}`, 'out.ply']).stderr;
    for (const text of [json, failure, shell.run(['convert', name, 'out.ply']).stdout]) {
      assert.ok(text.includes('a\\u001b]0;title\\u0007'), text);
      assert.doesNotMatch(text.replaceAll('\n', ''), /[\p{Cc}\u202e]/u);
    }
  });

  it('draws progress on a terminal alone, within its width, and takes it away', async () => {
    const drawn = async (isTTY) => {
      const stream = Object.assign(new PassThrough(), { isTTY, columns: 40, hasColors: () => false });
      const bar = new ProgressBar(stream as never);
      await setTimeout(150);
      bar.show({ stage: 'Collapsing edges', fraction: 0.5 });
      bar.clear();
      return stream.read()?.toString();
    };
    assert.equal(await drawn(true), `\r${'━'.repeat(12)}${'─'.repeat(12)}  50%  Collapsi\x1b[K\r\x1b[K`);
    assert.equal(await drawn(false), undefined);
  });
});

import assert from 'node:assert/strict';
import { chmodSync, closeSync, openSync, readSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { needsPosix } from '../support/platform';
import { cube, sphere } from '../support/shapes';
import { Shell } from './support';

describe('the command line and the disk', () => {
  it('streams a grid, in less memory than the grid takes', () => {
    const peak = 'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';
    const shell = new Shell([process.execPath, '--import', peak]);
    shell.writeObj('cube.obj', cube());
    const [n, file] = [400, join(shell.folder, 'w.npy')];
    const { status, stderr } = shell.run(
      `winding cube.obj -o w.npy --grid ${n} --bounds=-1,-1,-1,1,1,1 --memory-limit 8MiB --backend cpu`,
    );
    assert.equal(status, 0, stderr);
    assert.ok(Number(stderr) * 1024 < 4 * n ** 3, `peaked at ${stderr} KiB`);

    const start = statSync(file).size - 4 * n ** 3;
    assert.equal(start, 128);
    const descriptor = openSync(file, 'r');
    const valueAt = ([x, y, z]) => {
      const value = new Float32Array(1);
      readSync(descriptor, value, 0, 4, start + 4 * ((x * n + y) * n + z));
      return value[0];
    };
    const cells = [
      [0, 0, 0],
      [199, 200, 200],
      [200, 200, 200],
      [399, 199, 399],
      [399, 399, 399],
    ];
    assert.deepEqual(cells.map(valueAt), [0, 0, 1, 0, 1]);
    closeSync(descriptor);
    rmSync(file);
  });

  it('refuses a grid that the disk cannot hold, before it reads the mesh', () => {
    new Shell().refuses('winding unread.obj -o huge.npy --grid 100000', /^huge\.npy: needs .* free space/);
  });

  it("keeps a replaced file's permissions", function () {
    needsPosix(this);
    const shell = new Shell();
    shell.writeObj('cube.obj', cube());
    shell.write('n.npy', 'old');
    chmodSync(join(shell.folder, 'n.npy'), 0o600);
    shell.json('normals cube.obj -o n.npy');
    assert.equal(statSync(join(shell.folder, 'n.npy')).mode & 0o777, 0o600);
  });

  describe('when it fills up', () => {
    // A limit on a file's size fails a write part of the way through, as a full disk does.
    const shell = new Shell(['sh', '-c', 'ulimit -f 8 && exec "$@"', 'sh', process.execPath]);
    before(function () {
      needsPosix(this);
      shell.writeObj('ball.obj', sphere(4));
    });

    for (const command of [
      'winding ball.obj --grid 64 -o old.npy',
      'normals ball.obj -o old.npy',
      ...['ply', 'glb', '3mf'].map((format) => `convert ball.obj old.${format}`),
    ]) {
      it(`${command} names the output, and leaves the old one`, () => {
        const output = command.split(' ').at(-1);
        shell.write(output, 'old');
        shell.refuses(command, /^old\.\w+: cannot be written: .*too large/i);
        assert.equal(shell.read(output).toString(), 'old');
      });
    }
  });
});

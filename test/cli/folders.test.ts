// Several inputs, output patterns and gates, which every command has.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { needsLinks, needsPosix } from '../support/platform';
import { cube, keepFaces, sphere } from '../support/shapes';
import { CLI, Shell } from './support';

const openBox = keepFaces(cube(), (_, face) => face >= 2);

function shellWithModels() {
  const shell = new Shell();
  mkdirSync(join(shell.folder, 'in/deep'), { recursive: true });
  shell.writeObj('in/ball.v2.obj', sphere(3));
  shell.writeObj('in/box.obj', cube());
  shell.writeObj('in/deep/box.obj', openBox);
  const under = (folder) =>
    (readdirSync(join(shell.folder, folder), { recursive: true }) as string[])
      .filter((f) => f.includes('.'))
      .sort();
  return Object.assign(shell, { under });
}

const lines = (stdout: string) =>
  stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

describe('a command with several inputs', () => {
  for (const [command, extension] of [
    ['repair', 'stl'],
    ['convert', 'ply'],
    ['normals', 'npy'],
    ['winding --grid 4', 'npy'],
    ['run --step enhance', 'off'],
  ]) {
    it(`${command} fills in {path}, and makes the folders`, () => {
      const shell = shellWithModels();
      const { status, stderr } = shell.run(`${command} in -o out/{path}.${extension}`);
      assert.equal(status, 0, stderr);
      assert.deepEqual(
        shell.under('out'),
        ['ball.v2', 'box', 'deep/box'].map((name) => `${name}.${extension}`),
      );
    });
  }

  it('refuses before any work where two inputs would share an output, or one would be replaced', () => {
    const shell = shellWithModels();
    shell.refuses(
      'repair in -o out/{name}.stl',
      /in\/box\.obj and in\/deep\/box\.obj would both be .*out\/box\.stl/,
    );
    shell.refuses('repair in -o out.stl', /Put \{name\} or \{path\}/);
    shell.refuses('convert in/box.obj in/ball.v2.obj in/deep/box.obj', /would both be written/);
    shell.writeObj('in/box-2.obj', cube());
    shell.refuses('repair in -o in/{path}-2.obj', /box-2\.obj is also an input/);
    assert.equal(shell.under('in').length, 4);
  });

  it('refuses to replace an input by way of a link', function () {
    needsLinks(this);
    const shell = shellWithModels();
    symlinkSync('in', join(shell.folder, 'link'));
    shell.refuses('repair in -o link/{path}.obj', /also an input/);
  });

  it('goes on past a file that fails, exits 2, and does only what is missing the next time', () => {
    const shell = shellWithModels();
    shell.write('in/bad.obj', 'v 0 0 0\nf 1 2 3\n');
    const first = shell.run('repair in -o out/{path}.stl');
    assert.equal(first.status, 2);
    assert.match(first.stdout, /4 files: 1 not done, 3 done. Failed: in\/bad.obj\n$/);

    shell.writeObj('in/bad.obj', cube());
    shell.write('out/box.stl', 'mine');
    const second = shell.run('repair in -o out/{path}.stl --skip-existing --json');
    assert.equal(second.status, 0);
    assert.deepEqual(
      lines(second.stdout).map(({ skipped }) => skipped),
      [undefined, true, true, true],
    );
    assert.equal(shell.read('out/box.stl').toString(), 'mine');
  });

  it('does not take its own results for inputs', () => {
    const shell = shellWithModels();
    for (let round = 0; round < 2; round++) assert.equal(shell.run('convert . out/{path}.stl').status, 0);
    assert.deepEqual(shell.under('out'), ['in/ball.v2.stl', 'in/box.stl', 'in/deep/box.stl']);
  });

  it('compare pairs two folders by path, and fails a file without a partner', () => {
    const shell = shellWithModels();
    shell.run('transform in -o out/{path}.ply --scale 2');
    shell.writeObj('out/extra.obj', cube());
    const { status, stdout } = shell.run('compare in out --json');
    assert.equal(status, 2);
    assert.deepEqual(
      lines(stdout).map(({ file, other, error }) => [file, other ?? error]),
      [
        ['in/ball.v2.obj', 'out/ball.v2.ply'],
        ['in/box.obj', 'out/box.ply'],
        ['in/deep/box.obj', 'out/deep/box.ply'],
        ['out/extra.obj', 'has no file of its name in the first folder.'],
      ],
    );
  });
});

describe('--require', () => {
  const shell = shellWithModels();

  it('exits 1, and names each file with the rule that it breaks', () => {
    const { status, stdout, stderr } = shell.run(
      'repair in -o out/{path}.stl --skip fillHoles --require after.closed==true,triangles<100',
    );
    assert.equal(status, 1);
    assert.match(stderr, /^in\/ball.v2.obj: does not meet triangles<100 \(it is 512\)$/m);
    assert.match(stderr, /^in\/deep\/box.obj: does not meet after.closed==true \(it is false\)$/m);
    assert.match(stdout, /Failed: in\/ball.v2.obj, in\/deep\/box.obj\n$/);
  });

  it('holds each kind of rule to its meaning', () => {
    const met = [
      'volume==1',
      'volume!=2',
      'volume<=1',
      'volume>=1',
      'volume<2',
      'bboxMax.2>0.5',
      'sound!=false',
    ];
    const unmet = [
      'volume==2',
      'volume!=1',
      'volume<=0.5',
      'volume>=2',
      'volume<1',
      'volume>1',
      'closed==false',
    ];
    assert.equal(shell.run(`inspect in/box.obj --require ${met}`).status, 0);
    const { stderr } = shell.run(`inspect in/box.obj --require ${met} --require ${unmet}`);
    assert.deepEqual(stderr.match(/(?<=meet )\S+/g), unmet);
  });

  it('is broken by a field that is null, whatever the rule', () => {
    const { status, stderr } = shell.run('inspect in/deep/box.obj --require volume!=5');
    assert.deepEqual([status, stderr], [1, 'in/deep/box.obj: does not meet volume!=5 (it is null)\n']);
    assert.equal(shell.run('enhance in/box.obj -o out/e.obj --no-check --require after.holes==0').status, 1);
  });

  for (const [rule, message] of [
    ['closed==true', /no such number or boolean. Choose from before.closed, after.closed/],
    ['after.holes=0', /a rule is a field/],
    ['after.holes==true', /is a number/],
    ['after.closed>0', /takes == or !=/],
    ['', /a rule is a field/],
  ] as const) {
    it(`refuses '${rule}' before a file is read`, () =>
      shell.refuses(`repair missing.obj -o o.stl --require=${rule}`, message));
  }

  for (const gate of ['--fail-on holes', '--require holes==0']) {
    it(`${gate} still fails when the reader of the output leaves early`, function () {
      needsPosix(this);
      // `true` is gone before the first line is written, and the file that fails comes last.
      const script = `"$0" "$1" inspect in ${gate} | true; exit \${PIPESTATUS[0]}`;
      const options = { cwd: shell.folder, encoding: 'utf8' } as const;
      const { status, stderr } = spawnSync('bash', ['-c', script, process.execPath, CLI], options);
      assert.equal(status, 1);
      assert.match(stderr, /Failed: in\/deep\/box.obj\n$/);
    });
  }
});

describe('a length', () => {
  const shell = new Shell();
  before(() => shell.writeObj('box.obj', cube([0, 0, 0], 2)));
  const weldTolerance = (args) =>
    shell.json(`repair box.obj -o o.obj --weld-tolerance ${args}`).weldTolerance;

  it("is in the mesh's unit, in another, or a share of the diagonal", () => {
    assert.equal(weldTolerance('0.25'), 0.25);
    assert.equal(weldTolerance('2.5mm --assume-unit cm'), 0.25);
    assert.equal(weldTolerance('25%'), Math.hypot(2, 2, 2) / 4);
  });

  it('needs the unit of a file that has none, and is checked before the file is read', () => {
    shell.refuses('repair box.obj -o p.obj --weld-tolerance 1mm', /^box.obj: has no unit.*--assume-unit/);
    for (const length of ['1parsec', '-1mm', '0,5', '1e999'])
      shell.refuses(
        `repair missing.obj -o p.obj --weld-tolerance=${length}`,
        /--weld-tolerance must be a length/,
      );
  });
});

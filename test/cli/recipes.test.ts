import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { makeReady } from '../../extension/engine/steps';
import { commandLineOf, parseInlineStep } from '../../extension/protocol/command-line';
import { formatRecipe, parseRecipe } from '../../extension/protocol/recipe';
import { casePath } from '../support/files';
import { canLink, needsPosix } from '../support/platform';
import { keepFaces, sphere } from '../support/shapes';
import { assertClose } from '../support/vectors';
import { CLI, Shell } from './support';

const DOUBLING = '2 0 0 1\n0 2 0 0\n0 0 2 0\n0 0 0 1\n';
const steps = [
  { operation: 'repair', skip: ['dropDebris', 'weld'] },
  { operation: 'simplify', triangles: 300 },
  { operation: 'transform', matrix: "it's a matrix.txt" },
];

describe('meshlens run', () => {
  const shell = new Shell();
  const recipe = (name, content) => shell.write(`${name}.meshlens.json`, JSON.stringify(content));
  before(() => {
    shell.writeObj(
      'ball.obj',
      keepFaces(sphere(4), (_, face) => face > 0),
    );
    mkdirSync(join(shell.folder, 'recipes'));
    shell.write(`recipes/${steps[2].matrix}`, DOUBLING);
    recipe('recipes/three', { version: 1, steps });
  });

  it("gives the bytes of the steps' own commands, with paths relative to the recipe", () => {
    const result = shell.json(
      'run recipes/three.meshlens.json ball.obj -o run.obj --require steps.1.error.max<0.1',
    );
    assert.deepEqual([result.triangles, result.after.sound, result.steps[0].steps.fillHoles], [300, true, 1]);
    shell.json('repair ball.obj -o 1.obj --skip dropDebris,weld');
    shell.json('simplify 1.obj -o 2.obj --triangles 300');
    shell.write('m.txt', DOUBLING);
    shell.json('transform 2.obj -o 3.obj --matrix m.txt');
    assert.equal(shell.read('run.obj').toString(), shell.read('3.obj').toString());
  });

  it('gives the same bytes from the command line that the panel copies', function () {
    needsPosix(this);
    const line = commandLineOf({ version: 1, steps } as never, '../ball.obj', '../$(copied) it.obj', 'posix');
    const script = `meshlens() { "$NODE" "$CLI" "$@"; }; ${line}`;
    const env = { ...process.env, NODE: process.execPath, CLI };
    const { status, stderr } = spawnSync('bash', ['-c', script], { cwd: join(shell.folder, 'recipes'), env });
    assert.equal(status, 0, `${stderr}`);
    assert.deepEqual(shell.read('$(copied) it.obj'), shell.read('run.obj'));
  });

  it("keeps the real size, in the recipe's unit, where a step's own command keeps the coordinates", () => {
    recipe('mm', { version: 1, assumeUnit: 'mm', steps: [{ operation: 'transform', height: '5cm' }] });
    const { bboxMax } = shell.json('run mm.meshlens.json ball.obj -o small.glb').after;
    assert.ok(Math.abs(bboxMax[1] - 0.025) < 1e-8);
    const own = shell.json('transform ball.obj -o large.glb --assume-unit mm --height 50');
    assert.deepEqual([own.after.bboxMax[1], /1,000 times too large/.test(own.warnings.join())], [25, true]);
  });

  it('writes an STL in the unit that a step converted to, however it was spelt', () => {
    shell.write('inch.3mf', readFileSync(casePath('faults/cube-1-inch.3mf'))); // centred on zero
    recipe('cm', { version: 1, steps: [{ operation: 'transform', unit: 'cm' }] });
    assert.equal(
      shell.json('run cm.meshlens.json inch.3mf -o cm.stl').after.bboxMax[2],
      Math.fround(2.54 / 2),
    );
  });

  it('gives a height such as 80mm in any format, and warns where a slicer will lay the mesh down', () => {
    const halfHeightAs = (format) =>
      shell.json(`transform inch.3mf -o tall.${format} --height 80mm`).after.bboxMax[2];
    assertClose([halfHeightAs('stl'), halfHeightAs('glb')], [40, 0.04], 1e-5);
    const warningsOf = (more) => shell.json(`transform ball.obj -o up.stl --on-plate${more}`).warnings.join();
    assert.match(warningsOf(''), /lie on its side/);
    assert.equal(warningsOf(' --up z'), '');
  });

  it('takes backslashes in a path, and names the cause for UTF-16 and for a wrong key', () => {
    recipe('slash', {
      version: 1,
      steps: [{ operation: 'transform', matrix: `recipes\\${steps[2].matrix}` }],
    });
    assert.equal(shell.json('run slash.meshlens.json ball.obj -o slash.obj').matrix[0][0], 2);
    shell.write('wide.meshlens.json', Buffer.from('\ufeff{"version":1,"steps":[]}', 'utf16le'));
    shell.refuses('run wide.meshlens.json ball.obj -o o.obj', /is not UTF-8/);
    recipe('with', { version: 1, steps: [{ operation: 'boolean', with: 'ball.obj' }] });
    shell.refuses('run with.meshlens.json ball.obj -o o.obj', /no option "with". Choose from .*other/);
  });

  it('opens a recipe of version 1 as an editor on Windows saves it', () => {
    const text = readFileSync(casePath('version-1.meshlens.json'), 'utf8');
    shell.write('windows.meshlens.json', `\ufeff${text.replaceAll('\n', '\r\n')}`);
    const result = shell.json('run windows.meshlens.json ball.obj -o all.stl');
    const names = ['repair', 'rebuild', 'simplify', 'enhance', 'normals', 'transform'];
    assert.deepEqual(
      result.steps.map(({ operation }) => operation),
      names,
    );
    assert.deepEqual([result.after.bboxMin[2], result.after.bboxMax[2], result.triangles], [0, 80, 300]);
    assert.deepEqual(parseRecipe(formatRecipe(parseRecipe(text))), parseRecipe(text));
  });

  for (const [content, message] of [
    [
      { version: 1, steps: [steps[0], { operation: 'simplify', triangle: 3 }] },
      /step 2: there is no option "triangle"/,
    ],
    [
      { version: 1, steps: [{ operation: 'enhance', boost: '2' }] },
      /step 1: boost must be a number from -1 to 1000/,
    ],
    [{ version: 1, steps: [{ operation: 'simplify' }] }, /step 1: one of triangles, ratio or maxError/],
    [{ version: 1, steps: [{ operation: 'save', path: 'x.obj' }] }, /"save" is no step/],
    [{ version: 1, steps: [null] }, /step 1: it names no operation/],
    [{ version: 1, steps: [{ operation: 'transform', matrix: 'gone.txt' }] }, /gone.txt: cannot be read/],
    [{ version: 1, steps: [], asumeUnit: 'mm' }, /there is no option "asumeUnit"/],
    [{ version: 2, steps: [] }, /needs a newer Mesh Lens/],
    [[], /is not a recipe/],
  ] as const) {
    it(`refuses ${JSON.stringify(content)} before a mesh is read`, () => {
      recipe('bad', content);
      shell.refuses('run bad.meshlens.json missing.obj -o o.obj', message);
    });
  }

  it('reads a matrix as programs write it, and refuses one that is ambiguous', () => {
    const rows = DOUBLING.trim()
      .split('\n')
      .map((row) => row.split(' ').map(Number));
    for (const text of [
      `\ufeff# from numpy\r\n${rows.map((row) => row.map((x) => x.toExponential(18)).join(', ')).join('\r\n')}\r\n\r\n`,
      JSON.stringify(rows),
      JSON.stringify({ file: 'a.obj', matrix: rows }),
    ]) {
      shell.write('m.txt', text);
      assert.deepEqual(shell.json('transform ball.obj -o t.obj --matrix m.txt').matrix, rows);
    }
    shell.write('m.txt', DOUBLING.replace('2', '2,5'));
    shell.refuses(
      'transform ball.obj -o u.obj --matrix m.txt',
      /m.txt: row 1 is not four numbers.*points for decimals/,
    );
  });

  it("confines a step's paths to the given folders, links followed", async () => {
    const folder = join(shell.folder, 'recipes');
    shell.write('secret.txt', DOUBLING);
    if (canLink()) symlinkSync('../secret.txt', join(folder, 'link.txt'));
    const ready = (matrix) =>
      makeReady({ operation: 'transform', matrix }, { folder, sideFileRoots: [folder] });
    for (const matrix of ['../secret.txt', ...(canLink() ? ['link.txt'] : [])])
      await assert.rejects(ready(matrix), /is outside.*not trusted/);
    assert.deepEqual((await ready(steps[2].matrix)).options.matrix[0], [2, 0, 0, 1]);
  });
});

describe('a step in a command line', () => {
  it('comes back from the shell as it went in, whatever a path holds', function () {
    needsPosix(this);
    const paths = [
      ...fc.sample(fc.string({ unit: 'binary', minLength: 1 }), { seed: 1, numRuns: 60 }),
      '12',
      'true',
      'a=b\u00a0c',
      `"'$x`,
    ];
    const given = paths.map((matrix) => ({ operation: 'transform', matrix }));
    const line = commandLineOf({ version: 1, steps: given } as never, 'a', 'b', 'posix');
    const { stdout } = spawnSync('bash', ['-c', `meshlens() { printf '%s\\0' "$@"; }; ${line}`], {
      encoding: 'utf8',
    });
    const words = stdout.split('\0');
    assert.deepEqual(words.filter((_, i) => words[i - 1] === '--step').map(parseInlineStep), given);
  });
});

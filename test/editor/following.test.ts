import assert from 'node:assert/strict';
import {
  closeSync,
  mkdirSync,
  openSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { Follower, trailOf } from '../../extension/editor/follower';
import { writerOf, writerToWaitFor } from '../../extension/editor/writers';
import { toFailure } from '../../extension/protocol/errors';
import { halfWritten } from '../../webview/state/freshness';
import { engine } from '../support/engine';
import { scratchFolder } from '../support/files';
import { cube, objText, sphere } from '../support/shapes';
import { eventually } from '../vscode/rig/eventually';

const box = (side: number) => `mtllib paint.mtl\nusemtl a\n${objText(cube([0, 0, 0], side))}`;

describe('following what a mesh was read from', () => {
  let root: string;
  const at = (name: string) => join(root, name);
  const write = (name: string, text: string) => {
    mkdirSync(dirname(at(name)), { recursive: true });
    writeFileSync(at(name), text);
  };
  const relink = (target: string, name: string) => {
    rmSync(at(name), { force: true });
    symlinkSync(at(target), at(name));
  };
  const trailOfFile = async (name: string) =>
    trailOf((await engine.run('open', { path: at(name) }).catch(toFailure)).sources);
  beforeEach(() => {
    root = scratchFolder();
    for (const folder of ['out', 'next']) write(`${folder}/real.obj`, box(1));
    write('out/paint.mtl', 'newmtl a\nmap_Kd maps/wood.png\n');
    symlinkSync('real.obj', at('out/a.obj'));
  });

  for (const [change, make] of Object.entries({
    'a rewrite of the same size and date': () => {
      const { atime, mtime } = statSync(at('out/real.obj'));
      write('out/real.obj', box(2));
      utimesSync(at('out/real.obj'), atime, mtime);
    },
    'a link that leads elsewhere': () => relink('next/real.obj', 'out/a.obj'),
    'a folder that is removed': () => rmSync(at('out'), { recursive: true }),
    'a folder that is swapped': () => {
      renameSync(at('out'), at('old'));
      renameSync(at('next'), at('out'));
      relink('out/real.obj', 'out/a.obj');
    },
    'a side file with another stem': () => write('out/paint.mtl', 'newmtl a\n'),
    'a missing texture that comes': () => write('out/maps/wood.png', ''),
    'one that comes in another case': () => write('out/Maps/Wood.PNG', ''),
    'one that comes where it is looked for next': () => write('out/textures/wood.png', ''),
  })) {
    it(`notices ${change}, and not other files`, async () => {
      const trail = await trailOfFile('out/a.obj');
      write('out/log.txt', '');
      assert.equal(await trail.look(), trail.seen);
      make();
      assert.notEqual(await trail.look(), trail.seen);
    });
  }

  it('notices the buffer for want of which a file was refused', async () => {
    write(
      'a.gltf',
      JSON.stringify({
        asset: { version: '2.0' },
        buffers: [{ uri: 'geometry.bin', byteLength: 36 }],
        bufferViews: [{ buffer: 0, byteLength: 36 }],
        accessors: [{ bufferView: 0, componentType: 5126, count: 3, type: 'VEC3' }],
        meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
        nodes: [{ mesh: 0 }],
        scenes: [{ nodes: [0] }],
      }),
    );
    const trail = await trailOfFile('a.gltf');
    assert.equal(await trail.look(), trail.seen);
    write('geometry.bin', '');
    assert.notEqual(await trail.look(), trail.seen);
  });

  it('tells of a change once, of one that never ends, and of none while it rests', async () => {
    let [told, looks, state] = [0, 0, () => 'changed'];
    const follower = new Follower(() => told++);
    try {
      follower.follow({ seen: 'first', look: async () => (looks++, state()), milliseconds: 1 });
      await eventually(() => assert.ok(looks > 5));
      assert.equal(told, 1);
      state = () => `${looks}`;
      await eventually(() => assert.ok(told > 1));
      follower.setActive(false);
      const before = told;
      state = () => 'changed out of sight';
      follower.setActive(true);
      await eventually(() => assert.equal(told, before + 1));
    } finally {
      follower.dispose();
    }
  });
});

describe('a half-written OBJ', () => {
  const whole = objText(sphere(3));
  async function open(text: string) {
    const path = join(scratchFolder(), 'a.obj');
    writeFileSync(path, text);
    const opened = await engine.run('open', { path, countUnused: true });
    return { ...opened, name: 'a.obj', bytes: text.length, endsMidLine: !text.endsWith('\n') };
  }
  const signOf = async (text: string) => halfWritten(await open(text), await open(whole))?.cause;
  const lines = whole.trimEnd().split('\n');

  it('is known when it stops at the end of a line', async () => {
    assert.match(await signOf(`${lines.slice(0, -200).join('\n')}\n`), /vertices are in no face/);
    assert.match(await signOf(whole.slice(0, whole.indexOf('f '))), /no faces/);
    assert.match(await signOf(lines.slice(0, -1).join('\n')), /last line end/);
  });

  it('is not seen in a whole one, with no last line end or with a hole', async () => {
    assert.equal(await signOf(whole.trimEnd()), undefined);
    assert.equal(await signOf(objText(sphere(2)).trimEnd()), undefined);
    assert.equal(await signOf(`${lines.slice(0, -1).join('\n')}\n`), undefined);
  });

  it('is known on Linux by its writer, and not by a reader', async function () {
    if (process.platform !== 'linux') this.skip();
    const file = join(scratchFolder(), 'a.obj');
    for (const [mode, expected] of [
      ['w', true],
      ['r', false],
    ] as const) {
      const descriptor = openSync(file, mode);
      const writer = await writerOf(file).finally(() => closeSync(descriptor));
      assert.equal(!!writer, expected);
    }
  });
});

describe('a file that a program still has open', () => {
  it('is waited for on Linux if half of it would be read, as a text of points would', async function () {
    if (process.platform !== 'linux') this.skip();
    const folder = scratchFolder();
    const waitedFor = [];
    for (const name of ['a.xyz', 'a.PTS', 'a.csv', 'a.msh', 'a.usda', 'a.las']) {
      const file = join(folder, name);
      const descriptor = openSync(file, 'w');
      if (await writerToWaitFor(file).finally(() => closeSync(descriptor))) waitedFor.push(name);
      assert.equal(await writerToWaitFor(file), undefined);
    }
    assert.deepEqual(waitedFor, ['a.xyz', 'a.PTS', 'a.csv', 'a.msh', 'a.usda']);
  });
});

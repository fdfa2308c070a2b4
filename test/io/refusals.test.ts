import assert from 'node:assert/strict';
import { readFileSync, truncateSync } from 'node:fs';
import { join } from 'node:path';

import { zipSync } from 'fflate';

import { cube } from '../support/shapes';
import { seededRandom } from '../support/vectors';
import { binaryStl, FACET, plyFile, SAMPLES, SQUARE } from './samples';
import { assertRefused, folderWith, open, png, read, save } from './support';

const TRIANGLE = 'v 0 0 0\nv 1 0 0\nv 0 1 0\n';
const bytes = (text: string) => Buffer.from(text.padEnd(200, '\0'), 'latin1');
const plyWith = (encoding: string, face: number[], vertex = SQUARE) =>
  plyFile(encoding, { vertex, face: { 'list uchar int vertex_indices': [[0, 1, 2], face] } });

const FAULTS: [string, string | Uint8Array, RegExp][] = [
  ['compiled.obj', bytes('\x64\x86\x07'), /^is a compiler's object file/],
  ['elf.obj', bytes('\x7fELF\x02'), /^is a compiler's object file/],
  ['ebu.stl', bytes('850STL25.01'), /^is a subtitle file/],
  ['spruce.stl', '//Spruce\n00:00:01:00 , 00:00:03:12 , Hello\n', /^is a subtitle file/],
  ['pointer.glb', 'version https://git-lfs.github.com/spec/v1\n', /Git LFS/],
  ['page.stl', '\n<!DOCTYPE html><html>', /^is a web page/],
  ['wide.obj', Buffer.from(`\ufeff${TRIANGLE}`, 'utf16le'), /^is UTF-16 text. Save it as UTF-8/],
  ['image.ply', png(), /^is a PNG image/],
  ['archive.3mf', zipSync({ 'a.txt': new Uint8Array(1) }), /ZIP archive, but not 3MF/],
  ['settings.gltf', '{"name": "x"}', /JSON, but not glTF/],
  ['prose.obj', 'Dear reader,\n', /^is not a mesh.*line 1/],
  ['prose.ply', 'Dear reader,\n', /^is not a mesh in a format/],
  ['blank.off', ' \r\n\n', /^is empty/],
  ['no-facets.stl', 'solid a\nendsolid a\n', /^is empty/],
  ['short.stl', binaryStl('solid', [FACET, FACET], 3), /^ends after 2 of 3 triangles \(byte 184\)/],
  ['false-count.stl', binaryStl('', [FACET], 2 ** 32 - 1), /^ends after 1 of 4,294,967,295/],
  ['nan.stl', binaryStl('', [FACET, [0, NaN, ...FACET.slice(2)]]), /^byte 150: .*NaN/],
  [
    'two-corners.stl',
    'solid\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nendloop\n',
    /^line 6: expected "vertex"/,
  ],
  ['cut.stl', 'solid\nfacet normal 0 0 1\nouter loop\nvertex 0 0', /^line 4: .*truncated/],
  ['cut.obj', `${TRIANGLE}f 1 2`, /^line 4: .*truncated/],
  ['zero.obj', `${TRIANGLE}f 0 1 2\n`, /^line 4: .*counts from 1/],
  ['fraction.obj', `${TRIANGLE}f 1 2 2.5\n`, /^line 4: expected a whole number/],
  ['behind.obj', `${TRIANGLE}f 1 \\\n 2 -4\n`, /^line 5: .*vertex -4/],
  ['uv.obj', `${TRIANGLE}vt 0 0\nf 1/1 2/2 3/1\n`, /^line 5: .*texture coordinate 2/],
  ['pasted.obj', `${TRIANGLE}v\u00a00 0 1\n`, /^line 4: .*no-break space/],
  ['pasted.off', 'OFF\n1 0 0\n0\u00a00 1\n', /^line 3: .*no-break space/],
  ['pasted.ply', 'ply\nformat\u00a0ascii 1.0\n', /^line 2: .*no-break space/],
  ['noise.obj', bytes('\x01\x02\x03'), /^line 1: .*binary data/],
  ['flat.obj', 'v 0 0\n', /^line 1: expected a number, but the line ends/],
  ['commas.obj', 'v 1,2,3\n', /^line 1: .*not commas/],
  ['infinite.obj', 'v 0 1e999 0\n', /^line 1: .*infinite/],
  ['vast.obj', 'v 0 1e101 0\n', /^line 1: .*limit/],
  ['overwritten.obj', `${TRIANGLE.repeat(20)}\0\0\0\0\0\n`, /^line 61: .*binary data/],
  ['index.ply', plyWith('ascii', [0, 1, 4]), /^line 15: .*vertex 4/],
  ['negative.ply', plyWith('binary_big_endian', [0, 1, 2, -1]), /^byte 227: .*vertex -1/],
  ['nan.ply', plyWith('ascii', [0, 2, 3], { ...SQUARE, 'float y': [0, NaN, 0, 0] }), /^line 11: .*NaN/],
  ['type.ply', 'ply\nformat ascii 1.0\nelement vertex 1\nproperty real x\nend_header\n', /^line 4: .*"real"/],
  [
    'range.ply',
    plyFile('ascii', { vertex: { ...SQUARE, 'uchar red': [0, 0, 256, 0] } }),
    /^line 11: 256 does not fit/,
  ],
  ['many.ply', 'ply\nformat ascii 1.0\nelement vertex 5000000000\nend_header\n', /past the limit/],
  ['long-header.ply', `ply\n${'comment\n'.repeat(140_000)}`, /limit of 1.0 MiB/],
  ['wide.ply', `ply\nelement vertex 1\n${'property float x\n'.repeat(1025)}`, /^line 1027: past the limit/],
  ['index.off', 'OFF\n3 1 0\n0 0 0\n1 0 0\n0 1 0\n3 1 2 3\n', /^line 6: .*vertex 3/],
  ['short.off', 'OFF\n3 2 0\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n', /^ends after 1 of 2 faces \(line 6\)/],
];

describe('a file that cannot be read', () => {
  for (const [name, content, message] of FAULTS)
    it(`names the place and cause in ${name}`, () => assertRefused(read(name, content), message));

  it('may be missing, a folder, or past the limit on size', async () => {
    const folder = folderWith({ 'vast.ply': 'ply\n' });
    truncateSync(join(folder, 'vast.ply'), 65 * 2 ** 30);
    await assertRefused(open(join(folder, 'vast.ply')), /past the limit of 64.0 GiB/);
    await assertRefused(open(join(folder, 'none.ply')), /no such file/);
    await assertRefused(open(folder), /is a folder/);
  });

  describe('of a format with counts', () => {
    const files = new Map<string, Buffer>();
    before(async () => {
      for (const name of ['magics.stl', 'rich-binary_little_endian.ply', 'binary.off'])
        files.set(name, Buffer.from(SAMPLES[name]));
      const { points, faces } = cube();
      for (const name of ['a.glb', 'a.gltf', 'a.3mf']) {
        const path = join(folderWith(), name);
        await save(
          { positions: new Float32Array(points.flat()), corners: new Uint32Array(faces.flat()) },
          path,
        );
        files.set(name, readFileSync(path));
      }
    });

    it('is refused wherever it is cut', async () => {
      for (const [path, whole] of files) {
        for (let length = 0; length < whole.length; length += 7)
          await assertRefused(open(path, { bytes: whole.subarray(0, length) }), /^.+$/);
      }
    });

    it('is read or refused in one line, whichever byte is changed', async () => {
      const random = seededRandom(1);
      let refusals = 0;
      for (const [path, whole] of files) {
        for (let round = 0; round < 120; round++) {
          const bytes = Buffer.from(whole);
          bytes[Math.floor(random() * bytes.length)] = round % 2 ? 256 * random() : 48 + 10 * random();
          await open(path, { bytes }).catch((error) =>
            assertRefused(Promise.reject(error), /^.+$/).then(() => refusals++),
          );
        }
      }
      assert.ok(refusals > 100);
    });
  });
});

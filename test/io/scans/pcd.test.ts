import assert from 'node:assert/strict';

import { assertClose } from '../../support/vectors';
import { assertRefused } from '../support';
import {
  assertSurvivesDamage,
  bytesOfCase,
  CLOUD,
  coloursOf,
  namesOf,
  open,
  read,
  scanCase,
  valuesOf,
} from './support';

const ENCODINGS = ['ascii', 'binary', 'compressed'];
const textOf = (name: string) => bytesOfCase(name).toString('latin1');
const readText = (text: string, name = 'cloud.pcd') => read(name, Buffer.from(text, 'latin1'));

describe('PCD', () => {
  for (const encoding of ENCODINGS) {
    it(`has the points, colours and normals that Open3D wrote as ${encoding}`, async () => {
      const cloud = await open(scanCase(`open3d-${encoding}.pcd`));
      assert.deepEqual([cloud.format, namesOf(cloud), cloud.warnings], ['pcd', ['normal', 'color'], []]);
      assert.deepEqual([...cloud.positions], CLOUD.points);
      assert.deepEqual(coloursOf(cloud), CLOUD.colours);
      assertClose(valuesOf(cloud, 'normal'), CLOUD.normals, 1e-6);
    });

    it(`keeps doubles and labels in ${encoding}`, async () => {
      const cloud = await open(scanCase(`survey-${encoding}.pcd`));
      // Open3D prints ten digits.
      const written = CLOUD.survey.map((value) =>
        encoding === 'ascii' ? Number(value.toPrecision(10)) : value,
      );
      assert.deepEqual([...cloud.positions], written);
      assert.deepEqual([coloursOf(cloud), valuesOf(cloud, 'label')], [CLOUD.colours, CLOUD.labels]);
    });

    it(`is called truncated when ${encoding} is cut`, async () => {
      const text = textOf(`open3d-${encoding}.pcd`);
      for (const size of [50, 120, 300, text.length - 70])
        await assertRefused(readText(text.slice(0, size)), /truncated/);
    });
  }

  it('reads the same with Windows line ends and a byte order mark, under any name', async () => {
    const text = textOf('open3d-ascii.pcd');
    assert.deepEqual(
      await readText(`\xef\xbb\xbf${text.replaceAll('\n', '\r\n')}`, 'a.xyz'),
      await readText(text),
    );
  });

  const HEAD =
    'VERSION .7\nFIELDS x y z rgb pair\nSIZE 4 4 4 4 1\nTYPE F F F F U\nCOUNT 1 1 1 1 2\nWIDTH 1\nHEIGHT 2\nDATA ascii\n';

  it("drops a depth image's unmeasured pixels, and splits a field of several values", async () => {
    const cloud = await readText(`${HEAD}nan nan nan 0 0 0\n1 2 3 2.3418052e-38 7 8\n`);
    assert.deepEqual(
      [[...cloud.positions], coloursOf(cloud), valuesOf(cloud, 'pair_1')],
      [[1, 2, 3], [255, 0, 0], [8]],
    );
    assert.deepEqual(cloud.warnings, ['Left out 1 point without finite coordinates.']);
  });

  it('takes a colour of type F that is printed as its bits, as the Point Cloud Library does', async () => {
    const cloud = await readText(`${HEAD}0 0 0 4278255873 0 0\n1 2 3 16711935 7 8\n`);
    assert.deepEqual(coloursOf(cloud), [1, 1, 1, 255, 0, 255]);
  });

  const FAULTS: [string, string, string, RegExp][] = [
    ['binary', 'POINTS 40', 'POINTS 4000000000', /^ends after 40 of 4,000,000,000 points/],
    ['compressed', 'POINTS 40', 'POINTS 4000000000', /unpack to 1,120 bytes/],
    ['ascii', 'POINTS 40', 'POINTS 5000000000', /past the limit/],
    ['ascii', 'FIELDS x', 'FIELDS u', /no fields named x and y/],
    ['ascii', 'SIZE 4', 'SIZE 3', /which PCD does not have/],
    ['ascii', 'COUNT 1 ', 'COUNT ', /7 fields, but 6 values after COUNT/],
    ['ascii', 'DATA ascii', 'DATA zstd', /^line 11: expected ascii, binary or binary_compressed/],
  ];
  for (const [encoding, from, to, message] of FAULTS) {
    it(`refuses ${to} in ${encoding}`, () =>
      assertRefused(readText(textOf(`open3d-${encoding}.pcd`).replace(from, to)), message));
  }

  it('gives a cloud or one line, whichever bytes are changed', () =>
    assertSurvivesDamage(ENCODINGS.map((encoding) => `survey-${encoding}.pcd`)));
});

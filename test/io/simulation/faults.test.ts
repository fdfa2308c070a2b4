import assert from 'node:assert/strict';
import { deflateSync } from 'node:zlib';

import { engine } from '../../support/engine';
import { seededRandom } from '../../support/vectors';
import { assertRefused, read } from '../support';
import { textOfCase } from './support';

const readText = (name: string, text: string) => read(name, Buffer.from(text, 'latin1'));

const FAULTS: [file: string, from: string | RegExp, to: string, message: RegExp][] = [
  [
    'house-42-ascii.vtk',
    '8 0 4 5 1',
    '8 0 4 5 99',
    /^cell 0 refers to point 99, but the file has only 24 points$/,
  ],
  ['house-42-ascii.vtk', '8 0 4 5 1', '8 0 4 5 -1', /^cell 0 refers to a point by a number that is negative/],
  ['house-42-ascii.vtk', /(CELL_TYPES 10\n)12/, '$110', /^cell 0 has 8 points, but its type, 10, needs 4$/],
  [
    'house-42-ascii.vtk',
    'CELLS 10',
    'CELLS 11',
    /^line \d+: the \d+ numbers of "CELLS" do not make 11 cells$/,
  ],
  ['house-42-ascii.vtk', 'POINTS 24', 'POINTS 23', /^line \d+: expected a keyword of VTK's/],
  ['house-42-ascii.vtk', /double\n0/, 'double\nnan', /^line|^point 0: a coordinate is NaN/],
  [
    'house-42-binary.vtk',
    'POINTS 24',
    'POINTS 4000000000',
    /^ends after \d+ of 12,000,000,000 values of "POINTS" \(byte/,
  ],
  ['house-51-ascii.vtk', /(OFFSETS \w+\n0) 8/, '$1 800', /^offset 0 of "CELLS" is wrong/],
  ['image-51-ascii.vtk', '4 3 3', '4000 3000 3000', /past the limit of 20,000,000$/],
  [
    'house-ascii.vtu',
    'NumberOfPoints="24"',
    'NumberOfPoints="25"',
    /^the array "?.*at byte \d+ has 72 values, but its piece needs 75$/,
  ],
  [
    'house-ascii.vtu',
    /(Name="offsets"[^>]*>\s*)8/,
    '$1x',
    /^the array "offsets" at byte \d+, its line 2: expected a number/,
  ],
  ['house-ascii.vtu', '</Points>', '</Point>', /^byte \d+: the XML is not valid/],
  ['house-ascii.vtu', /"UnstructuredGrid"/, '"PUnstructuredGrid"', /^only lists other VTK files/],
  ['house-ascii.vtu', /"UnstructuredGrid"/, '"ImageData"', /type "ImageData", which is not read/],
  ['meshio-zlib.vtu', 'vtkZLib', 'vtkZstd', /compressed by "vtkZstdDataCompressor"/],
  ['meshio-zlib.vtu', '==eJ', '==eK', /at byte \d+ is corrupt in block 1/],
  ['meshio-lzma.vtu', '==/Td6', '==/Td7', /at byte \d+ is corrupt in block 1/],
  ['meshio-zlib.vtu', 'AQAAAACAAA', '/////wCAAA', /once unpacked, past the limit/],
  ['boxes-2.2-ascii.msh', '2.2 0 8', '3.0 0 8', /^line 2: version "3.0" of the MSH format is not read/],
  [
    'boxes-2.2-ascii.msh',
    /(\$Nodes\n\d+\n)1 /,
    '$1999 ',
    /^line \d+: element \d+ refers to node 1, which is not listed$/,
  ],
  ['boxes-2.2-ascii.msh', /(\$Elements\n\d+\n1) 2/, '$1 34', /^line \d+: elements of type 34 are not read$/],
  ['boxes-2.2-ascii.msh', /^.*/s, '(0 "Fluent")\n(2 3)\n', /Fluent/],
];

describe('a simulation file with a fault', () => {
  for (const [file, from, to, message] of FAULTS) {
    it(`is refused: ${message.source}`, () =>
      assertRefused(readText(file, textOfCase(file).replace(from, to)), message));
  }

  const FILES = [
    'house-ascii.vtu',
    'house-raw-none-64-little.vtu',
    'house-raw-lz4-64-big.vtu',
    'ball-base64-zlib.vtp',
    'house-51-binary.vtk',
    'house-42-ascii.vtk',
    'boxes-2.2-binary.msh',
    'boxes-4.1-ascii.msh',
    'partitioned-4.1-binary.msh',
  ];

  it('is called truncated when it is cut in the middle', async () => {
    for (const file of FILES) {
      const text = textOfCase(file);
      for (const share of [0.25, 0.6, 0.9])
        await assertRefused(readText(file, text.slice(0, share * text.length)), /truncated/);
    }
  });

  it('is not taken for a cloud without a word when it is cut before its cells', async () => {
    const upTo = (file: string, word: string) => readText(file, textOfCase(file).split(word)[0]);
    await assertRefused(upTo('house-51-binary.vtk', 'L2_NORM'), /truncated/);
    for (const [file, word] of [
      ['house-42-ascii.vtk', 'CELLS'],
      ['boxes-4.1-ascii.msh', '$Elements'],
    ])
      assert.match((await upTo(file, word)).warnings.join(), /no cells.*truncated/);
  });

  it('is refused where an index of 64 bits would wrap around to a point that is there', async () => {
    const array = (name: string, ...values: bigint[]) => {
      const block = deflateSync(BigInt64Array.from(values));
      const packed = Buffer.concat([
        Buffer.from(Uint32Array.of(1, 8 * values.length, 0, block.length).buffer),
        block,
      ]);
      return `<DataArray Name="${name}" type="Int64" format="binary">${packed.toString('base64')}</DataArray>`;
    };
    const triangle = (last: bigint) =>
      readText(
        'a.vtp',
        '<VTKFile type="PolyData" compressor="vtkZLibDataCompressor"><PolyData><Piece NumberOfPoints="3" NumberOfPolys="1">' +
          '<Points><DataArray type="Float32">0 0 0 1 0 0 0 1 0</DataArray></Points>' +
          `<Polys>${array('connectivity', 0n, 1n, last)}${array('offsets', 3n)}</Polys></Piece></PolyData></VTKFile>`,
      );
    assert.deepEqual([...(await triangle(2n)).corners], [0, 1, 2]);
    await assertRefused(triangle(2n ** 32n + 2n), /too large/);
  });

  it('gives a mesh or one line, whichever bytes are changed', async () => {
    const random = seededRandom(16);
    let refused = 0;
    for (const path of FILES) {
      for (let round = 0; round < 30; round++) {
        const bytes = Buffer.from(textOfCase(path), 'latin1');
        for (let k = 0; k < 3; k++)
          bytes[Math.floor(random() * bytes.length)] = round % 2 ? 48 + 10 * random() : 256 * random();
        await engine.run('open', { path, bytes }).then(
          ({ mesh }) => engine.release(mesh.id),
          ({ kind, message }) => (
            refused++,
            assert.match(`${kind}: ${message}`, /^input: .+$/, `${path}, ${round}: ${message}`)
          ),
        );
      }
    }
    assert.ok(refused > 50);
  });
});

describe('a simulation file in text', () => {
  const RESAVED: Record<string, (text: string) => string> = {
    'with Windows line ends and a byte order mark': (text) => `\xef\xbb\xbf${text.replaceAll('\n', '\r\n')}`,
    'with tabs': (text) => text.replace(/(\d) (?=\d)/g, '$1\t'),
    'without its last line end': (text) => text.trimEnd(),
  };
  for (const [name, resave] of Object.entries(RESAVED)) {
    it(`reads the same ${name}, and under any name`, async () => {
      for (const file of [
        'house-ascii.vtu',
        'house-51-ascii.vtk',
        'boxes-2.2-ascii.msh',
        'boxes-4.1-ascii.msh',
      ])
        assert.deepEqual(
          await readText('mesh.obj', resave(textOfCase(file))),
          await readText(file, textOfCase(file)),
        );
    });
  }
});

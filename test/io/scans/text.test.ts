import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';

import { findMeshFiles } from '../../../extension/engine/mesh-files';
import { publicPath } from '../../support/files';
import { assertClose } from '../../support/vectors';
import { assertRefused, folderWith, save } from '../support';
import { assertSurvivesDamage, CLOUD, coloursOf, namesOf, open, read, scanCase, valuesOf } from './support';

const ROWS = [
  [665187.522077, 5648349.895035, -1.5],
  [665180.366089, 5648347.104624, 241],
  [665181.25, 5648340.5, 0.125],
];
const lines = (separator: string, cell: (value: number) => string = String) =>
  ROWS.map((row) => `${row.map(cell).join(separator)}\n`).join('');
const german = (value: number) => String(value).replace('.', ',');
const before = (start: (row: number) => string, text: string) =>
  text
    .split(/(?<=\n)/)
    .map((line, row) => start(row) + line)
    .join('');

/** The text, and the warnings that it must give. */
const SAME: Record<string, [string, RegExp?]> = {
  spaces: [lines(' ')],
  'aligned columns': [lines('', (value) => String(value).padStart(18))],
  tabs: [lines('\t')],
  'tabs that align': [lines('\t').replace('\t', '\t\t')],
  commas: [lines(',')],
  'commas and spaces': [lines(', ')],
  semicolons: [lines(';')],
  bars: [lines('|')],
  'decimal commas and semicolons': [lines(';', german)],
  'decimal commas and spaces': [lines(' ', german)],
  'decimal commas and tabs': [lines('\t', german)],
  'decimal commas in quotes': [`"x","y","z"\n${lines(',', (value) => `"${german(value)}"`)}`],
  "Fortran's exponents": [lines(' ', (value) => value.toExponential().replace('e', 'D'))],
  'a header': [`X,Y,Z\n${lines(',')}`],
  'a header with another separator': [`x y z\n${lines(';')}`],
  "CloudCompare's header and count": [`//X,Y,Z\n3\n${lines(',')}`],
  "ParaView's header": [`"Points:0","Points:1","Points:2"\n${lines(',')}`],
  'columns in another order': [
    `Northing;Easting;Elevation\n${ROWS.map(([x, y, z]) => [y, x, z].join(';')).join('\n')}`,
  ],
  'a title': [`Solid model of hall 3\n\n${lines(' ')}`],
  "a spreadsheet's title and empty rows": [`sep=;\nSurvey 2024;;\n;;\nx;y;z\n${lines(';', german)};;\n`],
  'a title with numbers': [`Scan 3 of 12\n${lines(' ')}`, /^Took line 1 as a title/],
  'comments and blank lines': [`# 1 2 3\n${lines(' ').replace('\n', ' # first\n\n// more\n')}\n`],
  'a byte order mark and Windows line ends': [`\ufeffx,y,z\n${lines(',')}`.replaceAll('\n', '\r\n')],
  'old Mac line ends': [lines(' ').replaceAll('\n', '\r')],
  'separators at the ends of lines': [lines(';').replaceAll('\n', ';\n')],
  'an empty first column': [before(() => ',', `x,y,z\n${lines(',')}`)],
  'names of points': [before((row) => `"P${row}, ""old""",`, lines(',')), /^Left out column 1,/],
  'descriptions in words': [
    lines(' ').replaceAll('\n', ' fence post\n').replace('post', 'post top'),
    /^Left out columns 4, 5,/,
  ],
  'numbers of points': [
    before((row) => `${100 + row},`, lines(',')),
    /^Took column 1 as the points' numbers/,
  ],
  'a header of three other names': [
    `Rechts;Hoch;Tiefe\n${lines(';')}`,
    /^Took the columns "Rechts;Hoch;Tiefe" as x/,
  ],
  'a point without a height': [`${lines(',')}1.5,2.5,\n`, /^Left out 1 point without finite/],
  'a gap in the colours': [
    `x,y,z,r,g,b\n${lines(',').replaceAll('\n', ',9,9,\n')}`,
    /colours or normals lack 3 values/,
  ],
  'a count that is too high': [`4\n${lines(' ')}`, /counts 4 points, but holds 3. Is it truncated/],
};

const REFUSED: [string, RegExp][] = [
  [lines(',', german), /^line 1: the commas in .* could be separators or decimal commas/],
  [`x,y,z\n${lines(',', german)}`, /^line 2: expected 3 values, .* Decimal commas need semicolons/],
  [
    lines(';', (value) => value.toLocaleString('en')),
    /^line 1: .* found "665,187.522". Save it without separators of thousands$/,
  ],
  [lines(';', (value) => value.toLocaleString('de')), /separators of thousands$/],
  ['665 187,5;5 648 349,5;241,5;117;73;49\n', /^line 1: .* found "665 187,5". Save it without separators/],
  [`${lines(';')}1,234;2.5;3.5\n`, /^line 4: .* mixes decimal points and commas/],
  [lines(' ').replace('-', '\u2212'), /^line 1: .* plain minus signs$/],
  [`1.5 2.5\n${lines(' ')}`, /^line 1: expected 3 values, as the other rows have, but found 2/],
  [`1.5 2.5 oops\n${lines(' ')}`, /^line 1: expected a number in column 3, but found "oops"$/],
  [`${lines(' ')}1.5 2.`, /^line 4: .* is it truncated\?$/],
  [`${lines(',')}Total,3,4\n`, /^line 4: expected a number in column 1/],
  [`${lines(' ')}1e200 0 0\n`, /^line 4: a coordinate is past the limit/],
  ['nan nan nan\n', /no point whose three coordinates are finite/],
  ['x,y\n1,2\n3,4\n', /^holds no points: no line at its start has three numbers/],
  ['epoch,loss,accuracy,rate\n1,0.9,0.5,0.01\n', /^line 1: the header .* has no columns named x, y and z/],
  ['3\nwater\nO 0.0 0.0 0.1\nH 0.0 0.7 -0.4\nH 0.0 -0.7 -0.4\n', /is a molecule/],
  ['1 '.repeat(2000), /more columns than the limit of 1,024/],
];

describe('points as text', () => {
  for (const [name, [text, warning = /^$/]] of Object.entries(SAME)) {
    it(`are the same with ${name}`, async () => {
      for (const file of ['a.xyz', 'a.CSV']) {
        const cloud = await read(file, text);
        assert.deepEqual([...cloud.positions], ROWS.flat());
        assert.match(cloud.warnings.join(' '), warning);
      }
    });
  }

  for (const [text, message] of REFUSED)
    it(`are refused: ${message.source}`, () => assertRefused(read('a.csv', text), message));

  const WRITTEN = {
    'open3d.xyz': [],
    'open3d.xyzn': ['normal'],
    'open3d.xyzrgb': ['color'],
    'open3d.pts': ['color', 'intensity'],
    'numpy.xyz': [],
    'pandas-unnamed.csv': ['column_1'],
    'pandas-german.csv': ['color', 'label'],
  };
  for (const [name, attributes] of Object.entries<string[]>(WRITTEN)) {
    it(`are those that were written to ${name}`, async () => {
      const cloud = await open(scanCase(name));
      assert.deepEqual([[...cloud.positions], namesOf(cloud)], [CLOUD.points, attributes]);
      if (attributes.includes('color')) assert.deepEqual(coloursOf(cloud), CLOUD.colours);
      if (attributes.includes('label')) assert.deepEqual(valuesOf(cloud, 'label'), CLOUD.labels);
      if (attributes.includes('normal')) assertClose(valuesOf(cloud, 'normal'), CLOUD.normals, 1e-6);
    });
  }

  it("keep every digit of Agisoft's survey coordinates", async function () {
    const path = publicPath(this, 'more-formats/points_agisoft.xyz');
    const numbers = readFileSync(path, 'utf8').trim().split(/\s+/).map(Number);
    const cloud = await open(path);
    assert.deepEqual(
      [...cloud.positions],
      numbers.filter((_, index) => index % 6 < 3),
    );
    assert.deepEqual([coloursOf(cloud), cloud.warnings], [numbers.filter((_, index) => index % 6 >= 3), []]);
  });

  it('take the unit, colours of 16 bits and properties from a header', async () => {
    const cloud = await read(
      'a.csv',
      'Time,X (mm),Y [mm],z_mm,Red,Green,Blue,H\n4.000001e8,1,2,3,65535,0,257,NA\n7,4,5,6,0,0,0,2\n',
    );
    assert.deepEqual([cloud.unit, coloursOf(cloud).slice(0, 3)], ['millimeter', [255, 0, 1]]);
    assert.deepEqual(
      [valuesOf(cloud, 'Time'), valuesOf(cloud, 'H')],
      [
        [400000100, 7],
        [NaN, 2],
      ],
    );
  });

  it('say so where four columns could be the colour', async () => {
    const cloud = await read('a.xyz', '1.5 2 3 40 10 20 30\n');
    assert.deepEqual([coloursOf(cloud), valuesOf(cloud, 'column_4')], [[10, 20, 30], [40]]);
    assert.match(cloud.warnings[0], /^Took columns 5 to 7 as the colour/);
  });

  it('join the scans of a PTS file, and miss those that are cut off', async () => {
    const text = '1\n1 2 3 -900 10 20 30\n2\n4 5 6 12 0 0 0\n7 8 9 13 0 0 0\n';
    const cloud = await read('a.pts', text);
    assert.deepEqual([valuesOf(cloud, 'intensity'), cloud.warnings], [[-900, 12, 13], []]);
    await assertRefused(read('a.pts', text.replace(/7.*\n/, '')), /^ends after 2 of 3 points/);
  });

  it('are read past the lines that show the layout, and a fault there has its line', async () => {
    const text = `x,y,z\n${lines(',').repeat(12_000)}`;
    assert.deepEqual([...(await read('a.csv', text)).positions], Array(12_000).fill(ROWS).flat(2));
    await assertRefused(read('a.csv', `${text}1,2\n`), /^line 36002: expected 3 values/);
  });

  it('do not hide a mesh that has their extension', async () => {
    assert.equal((await read('a.xyz', 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n')).format, 'obj');
  });

  it('give a cloud or one line, whichever bytes are changed', () =>
    assertSurvivesDamage(['open3d.pts', 'pandas-german.csv', 'numpy.xyz']));

  it("are not among a folder's meshes, unless they are named", async () => {
    const folder = folderWith({ 'a.csv': '', 'b.xyz': '', 'c.pts': '', 'd.laz': '', 'e.pcd': '' });
    const found = await findMeshFiles([folder, join(folder, 'a.csv')]);
    assert.deepEqual(
      found.map((file) => basename(file)),
      ['d.laz', 'e.pcd', 'a.csv'],
    );
  });
});

describe('saving as XYZ', () => {
  it('keeps every digit, the colours and the normals, and names the rest', async () => {
    for (const [name, warning] of [
      ['survey-binary.pcd', /^XYZ cannot hold the mesh's values of "label"\.$/],
      ['open3d-binary.pcd', /^$/],
    ] as const) {
      const [cloud, path] = [await open(scanCase(name)), join(folderWith(), 'a.xyz')];
      assert.match((await save(cloud, path)).warnings.join(' '), warning);
      const back = await open(path);
      assert.deepEqual([[...back.positions], coloursOf(back)], [[...cloud.positions], CLOUD.colours]);
      if (namesOf(cloud).includes('normal'))
        assert.deepEqual(valuesOf(back, 'normal'), valuesOf(cloud, 'normal'));
    }
  });

  it('writes plain rows, and says what it changes in them', async () => {
    const cloud = await read('a.csv', 'x,y,z,nx,ny,nz,r,g,b,alpha\n0.1,2,-3,0,0,2,255,128,0,100\n');
    const path = join(folderWith(), 'a.xyz');
    assert.match((await save(cloud, path)).warnings.join(' '), /opacity.*normals of length 1/);
    assert.equal(readFileSync(path, 'utf8'), '0.1 2 -3 255 128 0 0 0 1\n');
  });
});

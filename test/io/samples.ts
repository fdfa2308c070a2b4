// Small files that between them use every feature of the native readers. They are made here, without the writers
// under test, and also seed the fuzzer.

const WRITERS = {
  char: ['setInt8', 1],
  uchar: ['setUint8', 1],
  short: ['setInt16', 2],
  ushort: ['setUint16', 2],
  int: ['setInt32', 4],
  uint: ['setUint32', 4],
  float: ['setFloat32', 4],
  double: ['setFloat64', 8],
} as const;

export type PlyType = keyof typeof WRITERS;
export const PLY_TYPES = Object.keys(WRITERS) as PlyType[];
export const PLY_ENCODINGS = ['ascii', 'binary_little_endian', 'binary_big_endian'];

export function packed(type: PlyType, values: number[], littleEndian = true) {
  const [write, size] = WRITERS[type];
  const view = new DataView(new ArrayBuffer(size * values.length));
  values.forEach((value, at) => view[write](size * at, value, littleEndian));
  return Buffer.from(view.buffer);
}

/** Each element maps its properties' declarations, such as "float x" or "list uchar int a", to their values. */
export type PlyElements = Record<string, Record<string, number[] | number[][]>>;

export function plyFile(encoding: string, elements: PlyElements, comments: string[] = []) {
  const header = ['ply', `format ${encoding} 1.0`, ...comments.map((comment) => `comment ${comment}`)];
  const body: Buffer[] = [];
  const put = (type: string, values: number[]) =>
    body.push(
      encoding === 'ascii'
        ? Buffer.from(`${values.join(' ')} `)
        : packed(type as PlyType, values, encoding.includes('little')),
    );
  for (const [name, properties] of Object.entries(elements)) {
    const count = Object.values(properties)[0].length;
    header.push(
      `element ${name} ${count}`,
      ...Object.keys(properties).map((property) => `property ${property}`),
    );
    for (let row = 0; row < count; row++) {
      for (const [declaration, values] of Object.entries(properties)) {
        const [words, value] = [declaration.split(' '), values[row]];
        if (Array.isArray(value)) put(words[1], [value.length]);
        put(words.at(-2)!, [value].flat());
      }
      if (encoding === 'ascii') body.push(Buffer.from('\n'));
    }
  }
  return Buffer.concat([Buffer.from([...header, 'end_header', ''].join('\n')), ...body]);
}

/** Each facet is nine coordinates and then its spare bits. */
export function binaryStl(comment: string, facets: number[][], count = facets.length) {
  return Buffer.concat([
    Buffer.from(comment.padEnd(80), 'latin1'),
    packed('uint', [count]),
    ...facets.flatMap((facet) => [
      packed('float', [0, 0, 1, ...facet.slice(0, 9)]),
      packed('ushort', [facet[9] ?? 0]),
    ]),
  ]);
}

export const FACET = [0, 0, 0, 1, 0, 0, 0, 1, 0];
export const SQUARE = { 'float x': [0, 1, 1, 0], 'float y': [0, 0, 1, 1], 'float z': [0, 0, 0, 0] };

const facet = (z: number) =>
  `facet normal 0 0 1\nouter loop\nvertex 0 0 ${z}\nvertex 1.5 0 ${z}\nvertex 0 2.5e-1 ${z}\nendloop\nendfacet\n`;

const RICH_PLY: PlyElements = {
  vertex: {
    ...SQUARE,
    'float nx': [0, 0, 0, 0],
    'float ny': [0, 0, 0, 0],
    'float nz': [1, 1, 1, 1],
    'uchar red': [255, 0, 0, 51],
    'uchar green': [0, 255, 0, 102],
    'uchar blue': [0, 0, 255, 153],
    'double quality': [0.1, 0.2, 0.3, 0.4],
  },
  edge: { 'int vertex1': [0], 'int vertex2': [1] },
  face: {
    'short label': [-1, 7],
    'list uchar int vertex_indices': [
      [0, 1, 2],
      [0, 1, 2, 3],
    ],
    'list uchar float texcoord': [[0, 0, 1, 0, 1, 1], []],
    'int texnumber': [0, 1],
  },
};
const STRIP_PLY: PlyElements = {
  vertex: SQUARE,
  tristrips: { 'list int int vertex_indices': [[0, 1, 3, 2, -1, 2, 2, 1, 0]] },
};

export const SAMPLES: Record<string, string | Buffer> = {
  'solids.stl': `solid first\n${facet(0)}${facet(1)}endsolid first\nsolid second one\n${facet(2)}endsolid second one\n`,
  'viscam.stl': binaryStl('VisCAM', [
    [...FACET, 0xfc00],
    [...FACET, 0],
  ]),
  'magics.stl': binaryStl('COLOR=\x00\xff\x00\xff', [
    [...FACET, 0x001f],
    [...FACET, 0x8000],
  ]),
  'rich.obj': `# a comment that ends in a path, C:\\models\\
v 0 0 0 1 0 0
v 2 0 0 0 1 0
v 2 1 0 0 0 1
v 1 1 0 0.5 0.5 0.5
v 1 2 0 1 1 1
v 0 2 0 0 0 0
vt 0.25 0.5
vt 0.75
vn 0 0 1
o body
usemtl red paint
f 3/1/1 4/2/1 5/1/1 6/2/1 \\
1/1/1 2/2/1
g lid
s off
usemtl glass
f -1//-1 -2//-1 -3//-1
l 1 2
`,
  'names.obj': '\ufeffo tête 𝛑\r\nv 0 0 0\r\nv 1 0 0\r\nv 0 1 0\r\nf 1 2 3\r\n',
  'zbrush.obj':
    '# File exported by ZBrush\n#MRGB block follows\nv 0 0 0\nv 1 0 0\nv 0 1 0\n#MRGB ffff0000ff336699\n#MRGB 000000FF\nf 1 2 3\n',
  'splats.ply': plyFile('binary_little_endian', {
    vertex: {
      ...SQUARE,
      'float f_dc_0': [0, 9, -9, NaN],
      'float f_dc_1': [1, 0, 0, 0],
      'float f_dc_2': [-1, 0, 0, 0],
    },
  }),
  ...Object.fromEntries(
    PLY_ENCODINGS.flatMap((encoding) => [
      [`rich-${encoding}.ply`, plyFile(encoding, RICH_PLY, ['TextureFile a.png', 'TextureFile b.png'])],
      [`strips-${encoding}.ply`, plyFile(encoding, STRIP_PLY)],
    ]),
  ),
  'rich.off': `# before the keyword
STCNOFF
4 1 4
0 0 0  0 0 1  255 0 0 255  0 0
1 0 0  0 0 1  0 255 0 255  1 0
1 1 0  0 0 1  0 0 255 255  1 1
0 1 0  0 0 1  51 102 153 51  0 1
4 0 1 2 3
`,
  'face-colours.off': 'OFF\n3 3 0\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2 0.5 0.25 1\n2 0 1\n3 2 1 0\n',
  'homogeneous.off': '4nOFF\n2\n3 1 0\n0 0 1\n2 0 2\n0 4 4\n3 0 1 2\n',
  'binary.off': Buffer.concat([
    Buffer.from('OFF BINARY\n'),
    packed('int', [3, 1, 0], false),
    packed('float', FACET, false),
    packed('int', [3, 0, 1, 2, 3], false),
    packed('float', [1, 0.5, 0], false),
  ]),
};

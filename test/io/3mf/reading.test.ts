import assert from 'node:assert/strict';

import { zipSync } from 'fflate';

import { assertClose } from '../../support/vectors';
import { assertRefused, atCorners, facesOf, png, read } from '../support';

const VERTICES =
  '<vertices><vertex x="0" y="0" z="0"/><vertex x="1" y="0" z="0"/><vertex x="0" y="1" z="0"/></vertices>';
const meshOf = (...properties: string[]) =>
  `<mesh>${VERTICES}<triangles>\n${properties.map((text) => `<triangle v1="0" v2="1" v3="2" ${text}/>`).join('')}</triangles></mesh>`;
const TRIANGLE = `<object id="1">${meshOf('')}</object>`;

function archive(resources: string, build = '<item objectid="1"/>', others = {}, level: 0 | 6 = 6) {
  const model = `<?xml version="1.0"?>\n<model unit="inch"><resources>${resources}</resources><build>${build}</build></model>`;
  const relationships =
    '<Relationships><Relationship Target="/3d/my%20model.xml" Type="http://x/3dmodel"/></Relationships>';
  return Buffer.from(
    zipSync(
      { '_rels/.rels': Buffer.from(relationships), '3D/My Model.xml': Buffer.from(model), ...others },
      { level },
    ),
  );
}

const holding = (id: number, ...components: string[]) =>
  `<object id="${id}" name="holder ${id}"><components>${components.map((text) => `<component ${text}/>`).join('')}</components></object>`;

describe('reading 3MF', () => {
  it("applies a component's transform and then its item's, and names the parts", async () => {
    const resources = TRIANGLE + holding(2, 'objectid="1" transform="0 1 0 -1 0 0 0 0 1 5 0 0"');
    const mesh = await read(
      'a.3mf',
      archive(resources, '<item objectid="2" transform="2 0 0 0 1 0 0 0 1 0 0 7"/><item objectid="1"/>'),
    );
    assert.deepEqual([...mesh.positions.subarray(0, 9)], [10, 0, 7, 10, 1, 7, 8, 0, 7]);
    assert.deepEqual(
      [mesh.parts, [...mesh.faceParts], mesh.unit],
      [['holder 2', 'object 1'], [0, 1], 'inch'],
    );
  });

  it("turns a mirrored object's faces over, colours and all", async () => {
    const colors =
      '<m:colorgroup id="5"><m:color color="#FF0000"/><m:color color="#00ff00"/><m:color color="#0000FF33"/></m:colorgroup>';
    const resources = `${colors}<object id="1">${meshOf('pid="5" p1="0" p2="1" p3="2"')}</object>`;
    const mesh = await read(
      'a.3mf',
      archive(resources, '<item objectid="1" transform="-1 0 0 0 1 0 0 0 1 0 0 0"/>'),
    );
    assert.deepEqual(facesOf(mesh), [[0, 2, 1]]);
    assertClose(atCorners(mesh, 'color'), [1, 0, 0, 1, 0, 0, 1, 0.2, 0, 1, 0, 1], 1e-7);
  });

  it('reads default, own, mixed, textured and layered properties', async () => {
    const resources = `<basematerials id="2"><base name="red" displaycolor="#FF0000"/><base name="a &amp; b" displaycolor="#0000FF"/></basematerials>
      <m:compositematerials id="3" matid="2" matindices="0 1"><m:composite values="0.25 0.75"/></m:compositematerials>
      <m:texture2d id="4" path="/3D/t.png" tilestyleu="mirror"/>
      <m:texture2dgroup id="5" texid="4"><m:tex2coord u="0.5" v="0.25"/></m:texture2dgroup>
      <m:multiproperties id="6" pids="2 5"><m:multi pindices="1 0"/></m:multiproperties>
      <object id="1" pid="2" pindex="1">${meshOf('', 'p1="0"', 'pid="3" p1="0"', 'pid="5" p1="0"', 'pid="6" p1="0"', '')}</object>`;
    const mesh = await read('a.3mf', archive(resources, undefined, { '3D/t.png': png() }));
    const used = [...mesh.faceMaterials].map((index) => mesh.materials[index]);
    assert.deepEqual(
      used.map(({ name }) => name),
      ['a & b', 'red', 'composite 0', 't.png', 't.png', 'a & b'],
    );
    assert.deepEqual(used[2].color, [0.25, 0, 0.75, 1]);
    assert.deepEqual(
      [atCorners(mesh, 'uv').slice(24, 26), mesh.textures[0].wrapU, mesh.warnings],
      [[0.5, 0.25], 'mirror', []],
    );
  });

  it('shows triangle sets as parts', async () => {
    const sets = `<t:trianglesets><t:triangleset name="a"><t:refrange startindex="1" endindex="2"/></t:triangleset>
      <t:triangleset name="b"><t:ref index="2"/><t:ref index="3"/><t:ref index="99"/></t:triangleset></t:trianglesets></mesh>`;
    const mesh = await read(
      'a.3mf',
      archive(`<object id="1">${meshOf('', '', '', '').replace('</mesh>', sets)}</object>`),
    );
    assert.deepEqual(
      [mesh.parts, [...mesh.faceParts]],
      [
        ['object 1', 'a', 'b'],
        [0, 1, 1, 2],
      ],
    );
  });

  it('warns of a missing texture, a missing property and an empty build', async () => {
    const resources = `<m:texture2d id="4" path="/gone.png"/><m:texture2dgroup id="5" texid="4"/><object id="1">${meshOf('pid="9" p1="0"')}</object>`;
    const { warnings } = await read('a.3mf', archive(resources, ''));
    assert.match(warnings.join(), /gone.png.*group 9.*build is empty/);
  });

  /** Changes a field of the model's entry in the archive's directory. */
  const withField = (offset: number, value: number) => {
    const bytes = archive(TRIANGLE);
    bytes.writeUInt32LE(value, bytes.lastIndexOf('PK\x01\x02') + offset);
    return bytes;
  };
  /** A ZIP64 entry that says that it unpacks to a terabyte. */
  const vast = () => {
    const size = Buffer.alloc(8);
    size.writeBigUInt64LE(2n ** 40n);
    const bytes = Buffer.from(zipSync({ 'a.model': [new Uint8Array(1), { extra: { 2: size } }] }));
    const entry = bytes.lastIndexOf('PK\x01\x02');
    bytes.writeUInt16LE(1, entry + 46 + 'a.model'.length);
    bytes.writeUInt32LE(0xffffffff, entry + 24);
    return bytes;
  };
  const chain = (length: number, copies: number) =>
    archive(
      TRIANGLE +
        Array.from({ length }, (_, at) =>
          holding(at + 2, ...Array(copies).fill(`objectid="${at + 1}"`)),
        ).join(''),
      `<item objectid="${length + 1}"/>`,
    );
  const FAULTS: [string, () => Buffer, RegExp][] = [
    [
      'an index out of range',
      () => archive(TRIANGLE.replace('v3="2"', 'v3="3"')),
      /^"3D\/My Model.xml", line 3: .*vertex 3/,
    ],
    ['NaN', () => archive(TRIANGLE.replace('x="1"', 'x="NaN"')), /line 2: .*not a finite number/],
    ['broken XML', () => archive(TRIANGLE.replace('</mesh>', '')), /line 3: the XML is not valid/],
    ['an entity', () => archive(TRIANGLE.replace('x="1"', 'x="&one;"')), /undefined entity/],
    ['a missing object', () => archive(TRIANGLE, '<item objectid="4"/>'), /object "4"/],
    ['a missing part', () => archive(holding(1, 'p:path="/3D/b.model" objectid="1"')), /b.model" is missing/],
    ['a cycle', () => archive(holding(1, 'objectid="1"')), /component of itself/],
    ['deep nesting', () => chain(300, 1), /past the limit of 256/],
    ['components that multiply', () => chain(40, 2), /past the limit of 1,000,000/],
    ['a part that is larger than it says', () => withField(24, 10), /larger than it says/],
    [
      'a changed digit',
      () =>
        Buffer.from(
          archive(TRIANGLE, undefined, {}, 0).toString('latin1').replace('x="1"', 'x="2"'),
          'latin1',
        ),
      /checksum/,
    ],
    ['parts that unpack past the limit', vast, /past the limit of 8,589,934,592/],
    ['encryption', () => withField(8, 0x00080001), /encrypted/],
  ];
  for (const [fault, make, message] of FAULTS)
    it(`refuses ${fault}`, () => assertRefused(read('a.3mf', make()), message));
});

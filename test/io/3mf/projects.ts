// 3MF files as slicers and scanners save them, of shapes whose answers are known.
import { zipSync } from 'fflate';

import { cube, merge, moved, type Shape, sphere } from '../../support/shapes';
import { add, type Point, scale } from '../../support/vectors';
import { png } from '../support';

const OPC = 'http://schemas.openxmlformats.org/package/2006';
const SCHEMAS = 'http://schemas.microsoft.com/3dmanufacturing';
const NAMESPACES = `xmlns="${SCHEMAS}/core/2015/02" xmlns:m="${SCHEMAS}/material/2015/02"
  xmlns:p="${SCHEMAS}/production/2015/06" xmlns:t="${SCHEMAS}/trianglesets/2021/07"
  xmlns:slic3rpe="http://schemas.slic3r.org/3mf/2017/06"`;
const MODEL_LINK = `${SCHEMAS}/2013/01/3dmodel`;
const TYPES = {
  rels: 'application/vnd.openxmlformats-package.relationships+xml',
  model: 'application/vnd.ms-package.3dmanufacturing-3dmodel+xml',
  png: 'image/png',
};

export const ball = (levels: number, radius: number, centre: Point = [0, 0, 0]) =>
  moved(sphere(levels), (point) => add(scale(point, radius), centre));

export const box = (corner: Point, sides: Point) =>
  moved(cube(), (point) => add(corner, point.map((value, k) => value * sides[k]) as Point));

/** `more` gives a triangle's other attributes. */
export function meshXml(
  { points, faces }: Shape,
  more = (_corners: Point[], _face: number) => '',
  sets = '',
) {
  const vertices = points.map((point) => point.map((value) => Number(value.toPrecision(7))));
  const triangles = faces.map((face, at) => {
    const rest = more(
      face.map((vertex) => points[vertex]),
      at,
    );
    return `<triangle v1="${face[0]}" v2="${face[1]}" v3="${face[2]}" ${rest}/>`;
  });
  return `<mesh><vertices>${vertices.map(([x, y, z]) => `<vertex x="${x}" y="${y}" z="${z}"/>`).join('\n')}</vertices>
    <triangles>${triangles.join('\n')}</triangles>${sets}</mesh>`;
}

export const modelXml = (resources: string, build: string, { head = '', attributes = '' } = {}) =>
  `<?xml version="1.0" encoding="UTF-8"?>\r\n<model unit="millimeter" xml:lang="en-US" ${NAMESPACES} ${attributes}>
  ${head}<resources>${resources}</resources><build>${build}</build></model>`;

const links = (...all: string[][]) =>
  `<Relationships xmlns="${OPC}/relationships">${all
    .map(([target, type], at) => `<Relationship Id="r${at}" Target="${target}" Type="${type}"/>`)
    .join('')}</Relationships>`;

export function packageOf(model: string, others: Record<string, string | Uint8Array> = {}) {
  const types = Object.entries(TYPES).map(
    ([name, type]) => `<Default Extension="${name}" ContentType="${type}"/>`,
  );
  const parts = {
    '[Content_Types].xml': `<Types xmlns="${OPC}/content-types">${types.join('')}</Types>`,
    '_rels/.rels': links(
      ['/3D/3dmodel.model', MODEL_LINK],
      ['/Metadata/thumbnail.png', `${OPC}/relationships/metadata/thumbnail`],
    ),
    '3D/3dmodel.model': model,
    'Metadata/thumbnail.png': png(90),
    ...others,
  };
  return zipSync(Object.fromEntries(Object.entries(parts).map(([name, part]) => [name, Buffer.from(part)])));
}

/** Each shape as an object and an item of its own. */
export const objectsOf = (...shapes: Shape[]) =>
  packageOf(
    modelXml(
      shapes.map((shape, at) => `<object id="${at + 1}">${meshXml(shape)}</object>`).join(''),
      shapes.map((_, at) => `<item objectid="${at + 1}"/>`).join(''),
    ),
  );

const HEAD = `<!-- by hand --><metadata name="Title">Nuts &amp; bolts &lt;Ø8&gt; 🔩</metadata>
  <metadata name="Description">two
lines</metadata>`;
const above = (corners: Point[], height: number) => corners.every(([, , z]) => z >= height);

/** Split in four, of which three have the first paint and one the second. */
export const STROKE = '44483';

/** One object of these volumes, by name, as PrusaSlicer saves it. */
export function prusaProject(volumes: [string, string, Shape][], more?: Parameters<typeof meshXml>[1]) {
  let first = 0;
  const ranges = volumes.map(
    ([name, type, { faces }]) => `<volume firstid="${first}" lastid="${(first += faces.length) - 1}">
      <metadata type="volume" key="name" value="${name}"/><metadata type="volume" key="volume_type" value="${type}"/>
      </volume>`,
  );
  const mesh = meshXml(merge(...volumes.map(([, , shape]) => shape)), more);
  const head = `<metadata name="slic3rpe:Version3mf">1</metadata>${HEAD}`;
  return packageOf(
    modelXml(
      `<object id="1" type="model">${mesh}</object>`,
      '<item objectid="1" transform="1 0 0 0 1 0 0 0 1 100 100 0"/>',
      { head },
    ),
    {
      'Metadata/Slic3r_PE_model.config': `<?xml version="1.0"?><config><object id="1" instances_count="1">
        <metadata type="object" key="name" value="a &quot;part&quot;&#10;"/>${ranges.join('')}</object></config>`,
      'Metadata/Slic3r_PE.config': '; layer_height = 0.2\n',
    },
  );
}

/** A ball of radius 10 on the plate, with its upper half painted, a bore of 4 × 4, and a smaller ball that overlaps it. */
export const paintedBalls = () =>
  prusaProject(
    [
      ['body', 'ModelPart', ball(4, 10, [0, 0, 10])],
      ['bore', 'NegativeVolume', box([-2, -2, -5], [4, 4, 30])],
      ['knob', 'ModelPart', ball(3, 4, [12, 0, 4])],
      ['dense', 'ParameterModifier', ball(3, 5, [-8, 0, 8])],
      ['bare', 'SupportBlocker', box([2, -14, 0], [6, 8, 6])],
      ['held', 'SupportEnforcer', box([-6, 7, 0], [6, 6, 6])],
    ],
    (corners, face) =>
      face < 2048 && above(corners, 10)
        ? `slic3rpe:mmu_segmentation="${above(corners, 19) ? STROKE : '4'}"`
        : '',
  );

/** A painted ball with a negative box in a part of their own, placed twice, as Bambu Studio and Orca save it. */
export function bambuProject() {
  const path = '/3D/Objects/object_1.model';
  const id = (number: number) => `p:UUID="0000000${number}-61cb-4c03-9d28-80fed5dfa1dc"`;
  const attributes = 'requiredextensions="p"';
  const painted = meshXml(ball(4, 10), (corners) =>
    above(corners, 0) ? 'paint_color="0C" paint_seam="4"' : '',
  );
  const meshes = `<object id="1" ${id(1)} type="model">${painted}</object>
    <object id="2" ${id(2)} type="other">${meshXml(cube([-10, -10, 0], 20))}</object>`;
  const holder = `<object id="3" ${id(3)} type="model"><components>
    <component p:path="${path}" objectid="1" ${id(4)}/>
    <component p:path="${path}" objectid="2" ${id(5)} transform="1.5 0 0 0 1.5 0 0 0 1 0 0 0"/></components></object>`;
  const items = `<item objectid="3" ${id(6)} transform="1 0 0 0 1 0 0 0 1 50 50 10"/>
    <item objectid="3" ${id(7)} transform="2 0 0 0 2 0 0 0 2 150 50 20"/>`;
  return packageOf(
    modelXml(holder, items, { head: HEAD, attributes }).replace('<build>', `<build ${id(8)}>`),
    {
      '3D/_rels/3dmodel.model.rels': links([path, MODEL_LINK]),
      [path.slice(1)]: modelXml(meshes, '', { attributes }),
      'Metadata/model_settings.config': `<?xml version="1.0"?><config><object id="3"><metadata key="name" value="dome"/>
      <metadata face_count="2060"/><note><![CDATA[a < b]]></note>
      <part id="1" subtype="normal_part"><metadata key="name" value="ball"/><mesh_stat face_count="2048"/></part>
      <part id="2" subtype="negative_part"><metadata key="name" value="lid"/><mesh_stat face_count="12"/></part>
      </object></config>`,
      'Metadata/project_settings.config': '{"filament_colour":["#FFFFFF","#FF0000"]}',
      'Metadata/plate_1.gcode': 'G28\n',
    },
  );
}

/** Two balls of radius 1. One has a colour and one a UV that follow from each corner's place, and one has sets. */
export function scannedBalls() {
  const shape = sphere(4);
  const hex = (value: number) =>
    Math.round(127.5 * (value + 1))
      .toString(16)
      .padStart(2, '0');
  const colors = shape.points.map((point) => `<m:color color="#${point.map(hex).join('')}"/>`);
  const uvs = shape.points.map(
    ([x, y]) => `<m:tex2coord u="${((x + 1) / 2).toFixed(6)}" v="${((y + 1) / 2).toFixed(6)}"/>`,
  );
  const own = (group: number) => (_: Point[], face: number) =>
    `pid="${group}" ${shape.faces[face].map((vertex, k) => `p${k + 1}="${vertex}"`).join(' ')}`;
  const north = Array.from({ length: 1024 }, (_, face) => `<t:ref index="${face}"/>`);
  const sets = `<t:trianglesets><t:triangleset name="north" identifier="t:n">${north.join('')}
    </t:triangleset></t:trianglesets>`;
  const resources = `<m:colorgroup id="1">${colors.join('')}</m:colorgroup>
    <m:texture2d id="2" path="/3D/skin.png" contenttype="image/png"/>
    <m:texture2dgroup id="3" texid="2">${uvs.join('')}</m:texture2dgroup>
    <object id="4" name="coloured" pid="1" pindex="0">${meshXml(shape, own(1), sets)}</object>
    <object id="5" name="textured" pid="3" pindex="0">${meshXml(shape, own(3))}</object>`;
  return packageOf(
    modelXml(resources, '<item objectid="4"/><item objectid="5" transform="1 0 0 0 1 0 0 0 1 3 0 0"/>'),
    {
      '3D/skin.png': png(200),
      '3D/_rels/3dmodel.model.rels': links(['/3D/skin.png', `${SCHEMAS}/2013/01/3dtexture`]),
    },
  );
}

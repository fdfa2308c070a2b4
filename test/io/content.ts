// Every kind of content that a file may have: how to make it, how to see it, and the words that would name its loss.
import { readFileSync } from 'node:fs';

import { strFromU8, unzipSync, zipSync } from 'fflate';

import { plainMaterial } from '../../extension/engine/files/materials';
import type { Domain } from '../../extension/protocol/mesh';
import {
  type MaterialData,
  type MeshData,
  TEXTURE_SLOTS,
  type TextureData,
} from '../../extension/protocol/mesh-data';
import { casePath } from '../support/files';
import { cube, merge, quadCube } from '../support/shapes';
import { atCorners, attribute, facesOf, folderWith, png } from './support';

export interface Kind {
  /** Something that is equal, to three decimals, wherever the content has survived. It may throw where not. */
  seenIn(mesh: MeshData): unknown;
  words: RegExp;
}

/** Several kinds share a mesh, since each mesh is written about a hundred times. */
interface Sample {
  mesh: Partial<MeshData>;
  kinds: Record<string, Kind>;
}

const shape = merge(cube(), cube([2, 0, 0]));
const cubes = {
  positions: new Float32Array(shape.points.flat()),
  corners: new Uint32Array(shape.faces.flat()),
};
const halves = Uint32Array.from(shape.faces, (_, face) => Math.floor(face / 12));
const COUNTS = { vertex: 16, corner: 72, face: 24 };
const rows = (name: string, domain: Domain, rowAt: (i: number) => number[]) => ({
  name,
  domain,
  width: rowAt(0).length,
  values: new Float32Array(Array.from({ length: COUNTS[domain] }, (_, i) => rowAt(i)).flat()),
});

const ROWS = {
  normal: (i: number) => [Math.cos(i), Math.sin(i), 0],
  uv: (i: number) => [i / 128, 1 - i / 256],
  quality: (i: number) => [i + 0.5],
};
const COLOURS = {
  plain: (i: number) => [(i % 5) / 5, ((3 * i) % 255) / 255, 1, 1],
  fine: (i: number) => [0.3 + i / 1000, 0.5, 0.1, 1],
  transparent: (i: number) => [1, 0, 0, (1 + (i % 4)) / 5],
};
const WORDS = { normal: /normals/, uv: /UVs/, quality: /quality/, color: /colours/ };

function ofValues(domain: Domain, colours: keyof typeof COLOURS, others: (keyof typeof ROWS)[] = []): Sample {
  const attributes = [
    rows('color', domain, COLOURS[colours]),
    ...others.map((name) => rows(name, domain, ROWS[name])),
  ];
  const kinds = attributes.map(({ name }) => [
    `${name === 'color' ? `${colours} colours` : name} on each ${domain}`,
    { seenIn: (mesh) => atCorners(mesh, name), words: WORDS[name] },
  ]);
  return { mesh: { ...cubes, attributes }, kinds: Object.fromEntries(kinds) };
}

const image = (grey: number, sampling: Partial<TextureData> = {}): TextureData => ({
  name: `image${grey}`,
  mimeType: 'image/png',
  bytes: png(grey),
  wrapU: 'repeat',
  wrapV: 'repeat',
  nearest: false,
  ...sampling,
});
const tiled = rows('uv', 'vertex', (i) => [i / 4, 1 - i / 8]);
const materialsOf = (mesh: MeshData) => [...mesh.faceMaterials].map((index) => mesh.materials[index]);

function ofMaterial(finishes: Record<string, [Partial<MaterialData>, RegExp]>): Sample {
  const all = Object.assign({}, ...Object.values(finishes).map(([fields]) => fields));
  const kinds = Object.entries(finishes).map(([name, [fields, words]]) => [
    name,
    {
      seenIn: (mesh) => Object.keys(fields).map((field) => materialsOf(mesh)[0][field]),
      words: new RegExp(`${words.source}|(mesh's|,|and) materials`),
    },
  ]);
  const materials = [plainMaterial('one', all), plainMaterial('two')];
  return { mesh: { ...cubes, materials, faceMaterials: halves }, kinds: Object.fromEntries(kinds) };
}

function textured(
  slots: readonly string[],
  sampling: Partial<TextureData>,
  fields: Partial<MaterialData> = {},
) {
  const materials = [0, 1].map((index) =>
    plainMaterial(`paint${index}`, { ...Object.fromEntries(slots.map((slot) => [slot, index])), ...fields }),
  );
  return {
    ...cubes,
    attributes: [tiled],
    textures: [image(1, sampling), image(2, sampling)],
    materials,
    faceMaterials: halves,
  };
}

const inTexture = (slot: string, keys: string[], words = /textures/): Kind => ({
  seenIn: (mesh) =>
    materialsOf(mesh).map((material) => keys.map((key) => mesh.textures[material[slot]][key])),
  words,
});
const wrapping = inTexture('colorTexture', ['wrapU', 'wrapV'], /wrapping|textures/);

const quads = merge(quadCube(), quadCube([2, 0, 0]));

/** What a mesh has by itself. */
export const SAMPLES: Sample[] = [
  {
    mesh: {
      positions: Float64Array.from(quads.points.flat(), (value) => value + 4_000_000.123),
      corners: new Uint32Array(quads.faces.flat()),
      faceStarts: Uint32Array.from({ length: 13 }, (_, face) => 4 * face),
      parts: ['left', 'right'],
      faceParts: Uint32Array.from(quads.faces, (_, face) => Math.floor(face / 6)),
      unit: 'inch',
    },
    kinds: {
      'survey coordinates': {
        seenIn: (mesh) => [...new Set(mesh.positions)].sort(),
        words: /these coordinates/,
      },
      polygons: { seenIn: (mesh) => facesOf(mesh).map((face) => face.length), words: /only triangles/ },
      parts: {
        seenIn: (mesh) => [mesh.faceParts[0], mesh.faceParts.at(-1)].map((part) => mesh.parts[part]),
        words: /parts/,
      },
      'a unit': { seenIn: (mesh) => mesh.unit, words: /unit|inches/ },
    },
  },
  {
    mesh: { ...cubes, corners: new Uint32Array(), attributes: [rows('color', 'vertex', COLOURS.plain)] },
    kinds: {
      'a point cloud': { seenIn: (mesh) => [...mesh.positions], words: /point cloud/ },
      'its colours': { seenIn: (mesh) => [...attribute(mesh, 'color').values], words: /point cloud|colours/ },
    },
  },
  // No format has a property on corners, and a face's normal follows from its shape.
  ofValues('vertex', 'plain', ['normal', 'uv', 'quality']),
  ofValues('corner', 'plain', ['normal', 'uv']),
  ofValues('face', 'plain', ['uv', 'quality']),
  ofValues('vertex', 'fine'),
  ofValues('face', 'transparent'),
  ofMaterial({
    'the name and colour of a material': [
      { name: 'brick', color: [0.8, 0.2, 0, 0.4], alphaMode: 'blend' },
      /transparency/,
    ],
    metal: [{ metallic: 1, roughness: 0.25 }, /metalness/],
    glow: [{ emissive: [1, 0.4, 0] }, /glow/],
    'two sides': [{ doubleSided: true }, /double-sided/],
    'no lighting': [{ unlit: true }, /unlit/],
  }),
  {
    mesh: textured(TEXTURE_SLOTS, {}),
    kinds: Object.fromEntries(TEXTURE_SLOTS.map((slot) => [slot, inTexture(slot, ['bytes'])])),
  },
  {
    mesh: textured(
      ['colorTexture'],
      { wrapU: 'clamp', wrapV: 'clamp', nearest: true },
      { alphaMode: 'mask', alphaCutoff: 0.8 },
    ),
    kinds: {
      'a clamped texture': wrapping,
      'pixel art': inTexture('colorTexture', ['nearest'], /filtering|textures/),
      'a cut-out': {
        seenIn: (mesh) => materialsOf(mesh).map(({ alphaMode, alphaCutoff }) => [alphaMode, alphaCutoff]),
        words: /cut-off|materials/,
      },
    },
  },
  { mesh: textured(['colorTexture'], { wrapV: 'mirror' }), kinds: { 'a mirrored texture': wrapping } },
];

/** A triangle with all that glTF can say about one. */
function richGltf() {
  const arrays = {
    corners: ['VEC3', [0, 0, 0, 1, 0, 0, 0, 1, 0], { min: [0, 0, 0], max: [1, 1, 0] }],
    normals: ['VEC3', [0, 0, 1, 0, 0, 1, 0, 0, 1]],
    firsts: ['VEC4', [1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1]],
    uvs: ['VEC2', [0, 0, 1, 0, 0, 1]],
    weights: ['VEC4', [1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0]],
    joints: ['VEC4', [0, 0, 0], { componentType: 5121, count: 3 }],
    times: ['SCALAR', [0, 1, 2], { min: [0], max: [2] }],
  } as const;
  const at = Object.fromEntries(Object.keys(arrays).map((name, index) => [name, index]));
  const buffers = Object.values(arrays).map(([, values]) => Buffer.from(new Float32Array(values).buffer));
  const POSITION = at.corners;
  const attributes = {
    POSITION,
    NORMAL: at.normals,
    TANGENT: at.firsts,
    TEXCOORD_0: at.uvs,
    TEXCOORD_1: at.uvs,
    COLOR_0: at.firsts,
    COLOR_1: at.firsts,
    _FLOW: at.normals,
  };
  return JSON.stringify({
    asset: { version: '2.0', copyright: 'Public domain' },
    extensionsUsed: ['KHR_lights_punctual', 'KHR_materials_transmission'],
    extensions: { KHR_lights_punctual: { lights: [{ type: 'point' }] } },
    scene: 0,
    scenes: [{ nodes: [0, 3, 4, 5] }, { nodes: [6] }],
    nodes: [
      { name: 'hinge', children: [1, 2], extras: { opens: true } },
      { mesh: 0, translation: [2, 0, 0] },
      { mesh: 0, translation: [4, 0, 0] },
      { mesh: 1, skin: 0 },
      { camera: 0 },
      { extensions: { KHR_lights_punctual: { light: 0 } } },
      { mesh: 0 },
    ],
    meshes: [
      { primitives: [{ attributes, material: 0, targets: [{ POSITION }] }] },
      {
        primitives: [
          { attributes: { POSITION, JOINTS_0: at.joints, WEIGHTS_0: at.weights } },
          { attributes: { POSITION }, mode: 3 },
        ],
      },
    ],
    materials: [{ extensions: { KHR_materials_transmission: { transmissionFactor: 1 } } }],
    skins: [{ joints: [0] }],
    cameras: [{ type: 'perspective', perspective: { yfov: 1, znear: 0.1 } }],
    animations: [
      {
        samplers: [{ input: at.times, output: at.corners }],
        channels: [{ sampler: 0, target: { node: 0, path: 'translation' } }],
      },
    ],
    accessors: Object.values(arrays).map(([type, , more], bufferView) => ({
      bufferView,
      type,
      componentType: 5126,
      count: 3,
      ...more,
    })),
    bufferViews: buffers.map(({ length }, buffer) => ({ buffer, byteLength: length })),
    buffers: buffers.map((bytes) => ({
      byteLength: bytes.length,
      uri: `data:application/octet-stream;base64,${bytes.toString('base64')}`,
    })),
  });
}

function with3mfExtras() {
  const files = unzipSync(readFileSync(casePath('faults/cube-1-inch.3mf')));
  const model = strFromU8(files['3D/3dmodel.model']).replace(
    '<resources',
    '<metadata name="Designer">Nobody</metadata>$&',
  );
  const archive = zipSync({
    ...files,
    '3D/3dmodel.model': Buffer.from(model),
    'Metadata/thumbnail.png': png(),
  });
  return `${folderWith({ 'cube.3mf': archive })}/cube.3mf`;
}

/** All the text in a file, whether it is an archive or not. */
export function textOf(path: string) {
  const bytes = readFileSync(path);
  if (bytes.toString('latin1', 0, 2) !== 'PK') return bytes.toString('latin1').replace(/\s/g, '');
  return Object.entries(unzipSync(bytes))
    .map(([name, entry]) => `${name}\n${strFromU8(entry, true)}`)
    .join('\n');
}

/** What only a document has. `mark` shows it in the text of a file, which takes no reader of ours. */
export const DOCUMENTS: { path(): string; kinds: Record<string, [mark: RegExp, words: RegExp]> }[] = [
  {
    path: () => `${folderWith({ 'rich.gltf': richGltf() })}/rich.gltf`,
    kinds: {
      'a node tree': [/"children":\[\d+,\d+\]/, /node tree/],
      pivots: [/"translation":\[4,0,0\]/, /pivots/],
      instancing: [/("mesh":\d+)\b.*\1\b/, /instancing/],
      'a second scene': [/"scenes":\[\{[^}]*\},\{/, /scenes/],
      cameras: [/"yfov"/, /cameras/],
      lights: [/"type":"point"/, /lights/],
      animations: [/"path":"translation"/, /animations/],
      skins: [/WEIGHTS_0/, /skins/],
      'morph targets': [/"targets"/, /morph targets/],
      tangents: [/TANGENT/, /tangents/],
      'second UVs': [/TEXCOORD_1/, /second UVs/],
      'second colours': [/COLOR_1/, /second colours/],
      'custom vectors': [/_FLOW/, /custom vectors|flow/i],
      lines: [/"mode":3/, /lines/],
      'material extensions': [/transmissionFactor/, /material extensions/],
      extras: [/"opens":true/, /extras/],
      copyright: [/Publicdomain/, /copyright/],
    },
  },
  {
    path: () => casePath('faults/bambu-painted.3mf'),
    kinds: {
      paint: [/paint_color=/, /painted/],
      settings: [/project_settings/, /slicer settings/],
    },
  },
  {
    path: () => casePath('faults/prusa-support-blocker.3mf'),
    kinds: { 'a blocker': [/SupportBlocker/, /blocker/] },
  },
  {
    path: () => casePath('faults/prusa-negative-volume.3mf'),
    kinds: { 'a negative part': [/NegativeVolume/, /negative/i] },
  },
  {
    path: with3mfExtras,
    kinds: { metadata: [/Designer/, /metadata/], 'a thumbnail': [/thumbnail\.png/, /thumbnails/] },
  },
];

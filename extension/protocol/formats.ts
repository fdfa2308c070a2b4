// The table of formats: what each is called and what it can hold. engine/files/codecs.ts gives each its reader and
// writer, and scripts/write-from-table.ts writes the manifest's selectors and menus from this table.
import type { AttributeInfo } from './mesh';
import { TEXTURE_SLOTS, type TextureSlot } from './mesh-data';
import type { UNITS } from './units';
import { either } from './words';

type Unit = keyof typeof UNITS;

/** What a material or its texture may have beside a name, a colour and images. */
export const FINISHES = [
  'gloss',
  'glow',
  'cutOut',
  'twoSides',
  'unlit',
  'clamp',
  'mirror',
  'nearest',
] as const;
export type Finish = (typeof FINISHES)[number];

/** What a file can hold when we write it. */
export interface Capacity {
  /** `double` holds every coordinate exactly. */
  positions: 'float' | 'double';
  /** Floats are written all the same, where that changes nothing that can be seen and adds no defect. */
  prefersFloats?: boolean;
  /** `textured` says whether one of the mesh's textures is written. */
  attribute(attribute: AttributeInfo, textured: boolean): boolean;
  /** Colours are rounded to 8 bits. */
  byteColours?: boolean;
  /** `only` where it holds no faces. */
  pointClouds?: boolean | 'only';
  polygons?: boolean;
  parts?: boolean;
  /** `colours` keeps a material only as the colour of its faces. */
  materials?: 'whole' | 'colours';
  slots?: readonly TextureSlot[];
  finishes?: readonly Finish[];
  /** The types of image, where not all are allowed. */
  images?: readonly string[];
}

export interface Format {
  name: string;
  /** In lower case. The first is the entry's key. */
  extensions: readonly string[];
  /** The axis that is up in most files. */
  up: 'y' | 'z';
  /** A file names its unit, or the format fixes it, or there is none. */
  unit: 'named' | Unit | null;
  /** Slicers read it, and take millimetres with Z up unless it says otherwise. */
  forSlicers?: boolean;
  /** People edit it by hand, so a click leaves it to the text editor. */
  opensAsText?: boolean;
  /** Most such files are no meshes, so a click does not open one, and a folder's are not looked at. */
  seldomMeshes?: boolean;
  /** Its surfaces are exact, and are cut into triangles as they are read. */
  tessellated?: boolean;
  /** Of one that is only read: the format that keeps most of it, if that is not PLY. */
  savedAs?: '3mf' | 'glb' | 'vtp';
  /** Absent where the format is only read. */
  holds?: Capacity;
  /** Where the format has a text form that holds something else. */
  holdsAsText?: Capacity;
}

/** Any other attribute is a property that the file named itself. */
export const hasMeaning = ({ name }: AttributeInfo): boolean => ['normal', 'color', 'uv'].includes(name);
/** Formats without normals imply those of their faces. */
const isFaceNormal = ({ name, domain }: AttributeInfo) => name === 'normal' && domain === 'face';

const GLTF = {
  name: 'glTF',
  up: 'y',
  unit: 'meter',
  holds: {
    positions: 'float',
    attribute: (attribute) =>
      hasMeaning(attribute) || (attribute.domain === 'vertex' && attribute.width === 1),
    pointClouds: true,
    parts: true,
    materials: 'whole',
    slots: TEXTURE_SLOTS,
    finishes: FINISHES,
    images: ['image/png', 'image/jpeg', 'image/webp', 'image/avif', 'image/ktx2'],
  },
} satisfies Omit<Format, 'extensions'>;

const VTK_XML = {
  up: 'z',
  unit: null,
  holds: {
    positions: 'double',
    byteColours: true,
    attribute: (attribute) => hasMeaning(attribute) || attribute.domain !== 'corner',
    pointClouds: true,
    polygons: true,
    parts: true,
    materials: 'colours',
  },
} satisfies Omit<Format, 'name' | 'extensions'>;

const CAD = { up: 'z', unit: 'named', tessellated: true, savedAs: '3mf' } as const;
/** Each file also says which axis is up. */
const SCENE = { up: 'y', unit: 'named', savedAs: 'glb' } as const;

const TABLE = {
  stl: {
    name: 'STL',
    extensions: ['stl'],
    up: 'z',
    unit: null,
    forSlicers: true,
    holds: {
      positions: 'float',
      attribute: ({ name, domain }) => domain === 'face' && (name === 'normal' || name === 'color'),
    },
    holdsAsText: { positions: 'double', attribute: isFaceNormal, parts: true },
  },
  obj: {
    name: 'OBJ',
    extensions: ['obj'],
    up: 'y',
    unit: null,
    holds: {
      positions: 'double',
      attribute: hasMeaning,
      pointClouds: true,
      polygons: true,
      parts: true,
      materials: 'whole',
      slots: ['colorTexture', 'emissiveTexture', 'normalTexture'],
      finishes: ['gloss', 'glow', 'clamp'],
    },
  },
  ply: {
    name: 'PLY',
    extensions: ['ply'],
    up: 'y',
    unit: null,
    holds: {
      positions: 'double',
      prefersFloats: true,
      byteColours: true,
      attribute: (attribute) => hasMeaning(attribute) || attribute.domain !== 'corner',
      pointClouds: true,
      polygons: true,
      materials: 'colours',
      slots: ['colorTexture'],
    },
  },
  off: {
    name: 'OFF',
    extensions: ['off'],
    up: 'y',
    unit: null,
    holds: {
      positions: 'double',
      attribute: hasMeaning,
      pointClouds: true,
      polygons: true,
      materials: 'colours',
    },
  },
  gltf: { ...GLTF, extensions: ['gltf'], opensAsText: true },
  glb: { ...GLTF, extensions: ['glb'] },
  '3mf': {
    name: '3MF',
    extensions: ['3mf'],
    up: 'z',
    unit: 'named',
    forSlicers: true,
    holds: {
      positions: 'double',
      attribute: (attribute, textured) =>
        attribute.name === 'color' || (attribute.name === 'uv' && textured) || isFaceNormal(attribute),
      parts: true,
      materials: 'whole',
      slots: ['colorTexture'],
      byteColours: true,
      finishes: ['clamp', 'mirror', 'nearest'],
      images: ['image/png', 'image/jpeg'],
    },
  },
  step: { ...CAD, name: 'STEP', extensions: ['step', 'stp'] },
  iges: { ...CAD, name: 'IGES', extensions: ['iges', 'igs'] },
  fbx: { ...SCENE, name: 'FBX', extensions: ['fbx'] },
  dae: { ...SCENE, name: 'Collada', extensions: ['dae'] },
  usd: { ...SCENE, name: 'USD', extensions: ['usd', 'usdc'] },
  usda: { ...SCENE, name: 'USD', extensions: ['usda'], opensAsText: true },
  usdz: { ...SCENE, name: 'USD', extensions: ['usdz'] },
  vtk: { name: 'VTK', extensions: ['vtk'], up: 'z', unit: null, savedAs: 'vtp' },
  vtp: { ...VTK_XML, name: 'VTP', extensions: ['vtp'] },
  vtu: { ...VTK_XML, name: 'VTU', extensions: ['vtu'] },
  msh: { name: 'MSH', extensions: ['msh'], up: 'z', unit: null, savedAs: 'vtp' },
  xyz: {
    name: 'XYZ',
    extensions: ['xyz'],
    up: 'z',
    unit: null,
    seldomMeshes: true,
    holds: {
      positions: 'double',
      byteColours: true,
      attribute: ({ name }) => name === 'color' || name === 'normal',
      pointClouds: 'only',
    },
  },
  pts: { name: 'PTS', extensions: ['pts'], up: 'z', unit: null, seldomMeshes: true },
  csv: { name: 'CSV', extensions: ['csv'], up: 'z', unit: null, seldomMeshes: true },
  pcd: { name: 'PCD', extensions: ['pcd'], up: 'z', unit: null },
  las: { name: 'LAS', extensions: ['las'], up: 'z', unit: 'named' },
  laz: { name: 'LAZ', extensions: ['laz'], up: 'z', unit: 'named' },
  npz: {
    name: 'NPZ',
    extensions: ['npz'],
    up: 'y',
    unit: null,
    seldomMeshes: true,
    holds: {
      positions: 'double',
      attribute: ({ name, domain }) => (name === 'uv' ? domain === 'vertex' : domain !== 'corner'),
      pointClouds: true,
    },
  },
  npy: {
    name: 'NPY',
    extensions: ['npy'],
    up: 'y',
    unit: null,
    seldomMeshes: true,
    holds: { positions: 'double', attribute: () => false, pointClouds: 'only' },
  },
} satisfies Record<string, Format>;

export type MeshFormat = keyof typeof TABLE;
export type WritableFormat = {
  [Name in MeshFormat]: (typeof TABLE)[Name] extends { holds: object } ? Name : never;
}[MeshFormat];

export const FORMATS: Record<MeshFormat, Format> & Record<WritableFormat, { holds: Capacity }> = TABLE;

const formats = () => Object.keys(FORMATS) as MeshFormat[];
export const isWritable = (format: MeshFormat): format is WritableFormat => 'holds' in FORMATS[format];
const extensionsOf = (some: MeshFormat[]) => some.flatMap((format) => FORMATS[format].extensions);

/** Of the files that are read. */
export const MESH_EXTENSIONS = extensionsOf(formats());
export const WRITABLE_FORMATS = formats().filter(isWritable);
export const WRITABLE_EXTENSIONS = extensionsOf(WRITABLE_FORMATS);

/** Of those that hold a map's values on faces, beside its colours. */
export const MAP_EXTENSIONS = extensionsOf(['ply', 'vtp', 'vtu']);

/** The format that a file's name ends in. */
export function formatOfName(file: string): MeshFormat | undefined {
  const name = file.toLowerCase();
  return formats().find((format) => FORMATS[format].extensions.some((end) => name.endsWith(`.${end}`)));
}

export function isTessellated(file: string): boolean {
  const format = formatOfName(file);
  return !!format && !!FORMATS[format].tessellated;
}

/** The format that a result is offered in: its source's own, where that can be written. */
export function usualOutput(source: MeshFormat | undefined): WritableFormat {
  return source && isWritable(source) ? source : ((source && FORMATS[source].savedAs) ?? 'ply');
}

export function capacityOf(format: WritableFormat, text = false): Capacity {
  const { holds, holdsAsText = holds } = FORMATS[format];
  return text ? holdsAsText : holds;
}

/** "STL, OBJ, PLY, OFF, glTF or 3MF" */
export function formatNames(wanted: (format: Format) => unknown = () => true): string {
  const names = Object.values<Format>(FORMATS).flatMap((format) => (wanted(format) ? format.name : []));
  return either(new Set(names));
}

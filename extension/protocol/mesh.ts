export type Vec3 = [number, number, number];

export const AXES = ['x', 'y', 'z'] as const;
export type Axis = (typeof AXES)[number];

export interface Bounds {
  min: Vec3;
  max: Vec3;
}

/** Each array has three coordinates for each point. */
export function boundsAround(arrays: (number[] | Float32Array | Float64Array)[]): Bounds {
  const [min, max] = [Infinity, -Infinity].map((far): Vec3 => [far, far, far]);
  for (const positions of arrays) {
    positions.forEach((value, at) => {
      min[at % 3] = Math.min(min[at % 3], value);
      max[at % 3] = Math.max(max[at % 3], value);
    });
  }
  return { min, max };
}

export const sidesOf = ({ min, max }: Bounds): number[] => max.map((high, axis) => high - min[axis]);

export const centreOf = ({ min, max }: Bounds) => min.map((low, axis) => (low + max[axis]) / 2) as Vec3;

/** A mesh that the engine holds until it is released. Parameters named `mesh` and `other` take one. */
export type MeshId = number;

export type Domain = 'vertex' | 'corner' | 'face';

/** "normal", "color" and "uv" have a meaning; any other name is the file's own. */
export interface AttributeInfo {
  name: string;
  domain: Domain;
  width: number;
}

export type HelperRole = 'negative' | 'modifier' | 'supportBlocker' | 'supportEnforcer' | 'support' | 'other';

/** A shape in a slicer's project that guides the printing, and is no part of the mesh or of its figures. */
export interface HelperPart {
  name: string;
  role: HelperRole;
  bounds: Bounds;
}

/** A mesh as its file has it, before any welding. */
export interface MeshInfo {
  id: MeshId;
  vertices: number;
  faces: number;
  /** An n-gon counts n − 2. */
  triangles: number;
  /** Around the vertices that faces use, or all of a point cloud's. */
  bounds: Bounds;
  /** Around the rest, where a few vertices, as on a spike or a wide ground, make it a thousand times as large. */
  bulk?: Bounds;
  attributes: AttributeInfo[];
  parts: string[];
  materials: string[];
  unit: string | null;
  /** Its file's up axis, or its format's usual one, until a step turns it. */
  up: Axis;
  helpers?: HelperPart[];
}

/** What lengths are measured against. */
export type Extent = Pick<MeshInfo, 'bounds' | 'bulk' | 'unit'>;

/** The box that percentages are shares of. */
export const bulkOf = ({ bounds, bulk }: Pick<MeshInfo, 'bounds' | 'bulk'>): Bounds => bulk ?? bounds;

/** What a layer's values mean, which picks its colour map and legend. */
export type Meaning =
  | 'normal'
  | 'winding'
  | 'distance'
  | 'signedDistance'
  | 'thickness'
  | 'overhang'
  | 'curvature'
  | 'quality'
  | 'scalar';

/**
 * `width` values for each element. Vertices and faces are in the mesh's own order; planes and grids are in
 * C order. NaN marks an element without a value.
 */
export interface Layer<Values = Float32Array> {
  name: string;
  meaning: Meaning;
  domain: 'vertex' | 'face' | 'points' | 'plane' | 'grid';
  width: number;
  values: Values;
  /** Where the value changes within triangles, these stand in place of `values`. */
  tiles?: Tiles<Values> | null;
}

/**
 * A map within triangles. The altitude from a triangle's apex onto its longest side cuts it into two halves,
 * of which the first has its tip at the corner after the apex. In each, u runs from 0 at the tip to 1 at the
 * altitude, and v from 0 on the longest side to 1 on the side opposite. Each half is a binary tree whose leaves,
 * the tiles, are rectangles in u and v.
 */
export interface Tiles<Values = Float32Array> {
  /** The mesh's triangles that have tiles. In a packed layer they are the drawn ones, or 2³² − 1 if not drawn. */
  triangles: Uint32Array;
  /** For each: 2 × the corner that is its apex + how far along the longest side the altitude stands. */
  apexes: Float32Array;
  /**
   * Nodes 2i and 2i + 1 are the halves of the i-th of those triangles. A node is 8 × an index + three bits. With
   * bit 2 it is halved, in v with bit 0 and else in u, and the index is that of its two children. Otherwise the
   * index is a tile's, and bits 0 and 1 say that its values jump along u and v, and must not be blended.
   */
  nodes: Uint32Array;
  /** 3 × 3 for each tile, at its corners and middles, u fastest. */
  values: Values;
}

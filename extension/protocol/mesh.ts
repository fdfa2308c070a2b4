export type Vec3 = [number, number, number];

export const AXES = ['x', 'y', 'z'] as const;
export type Axis = (typeof AXES)[number];

export interface Bounds {
  min: Vec3;
  max: Vec3;
}

export const sidesOf = ({ min, max }: Bounds): number[] => max.map((high, axis) => high - min[axis]);

/** A mesh that the engine holds until it is released. Parameters named `mesh` and `other` take one. */
export type MeshId = number;

export type Domain = 'vertex' | 'corner' | 'face';

/** "normal", "color" and "uv" have a meaning; any other name is the file's own. */
export interface AttributeInfo {
  name: string;
  domain: Domain;
  width: number;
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
  attributes: AttributeInfo[];
  parts: string[];
  materials: string[];
  unit: string | null;
  /** Its format's usual up axis, until a step turns it. */
  up: Axis;
}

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
}

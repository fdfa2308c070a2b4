// A 3MF file as it was read: its package, its models, and the solids that its build places.
import type { HelperRole } from '../../../protocol/mesh';
import type { MeshData } from '../../../protocol/mesh-data';
import type { Geometry, Transform } from '../scene';
import type { Model, ModelObject } from './model';
import type { SlicerParts } from './slicer-parts';

/** One solid: an object's mesh, or the range of its triangles that a slicer takes as one part. */
export interface Volume {
  model: Model;
  object: ModelObject;
  /** Its first triangle in the object. */
  first: number;
  geometry: Geometry;
}

export interface Instance {
  volume: Volume;
  transform: Transform;
  name: string;
  /** None for a part of the model. */
  role?: HelperRole;
  /** The item of the build that places it. A negative part is cut only from the others of its item. */
  item: number;
}

export interface Project extends Pick<MeshData, 'materials' | 'textures' | 'unit'> {
  bytes: Uint8Array;
  /** The names of all the package's parts. */
  files: string[];
  root: Model;
  /** Those that the build uses, by their names in the package. */
  models: Map<string, Model>;
  slicer: SlicerParts;
  /** Of each object that is placed, in the order of their triangles. */
  volumes: Map<ModelObject, Volume[]>;
  instances: Instance[];
}

/** What a step has made of a volume. */
export interface Edit {
  geometry: Geometry;
  /** For each face, an index into the volume's marks. */
  marks: Uint32Array;
}

export const triangleCount = ({ corners }: Geometry) => corners.length / 3;

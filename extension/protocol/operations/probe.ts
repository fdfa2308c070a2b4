import type { MeshId, Vec3 } from '../mesh';

export interface ProbeOperations {
  /** The first face along a ray, by its index in the file. */
  pick: {
    params: { mesh: MeshId; origin: Vec3; direction: Vec3 };
    result: { hit: { face: number; vertex: number; position: Vec3; normal: Vec3 } | null };
  };
}

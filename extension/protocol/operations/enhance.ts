import type { Layer, MeshId, MeshInfo } from '../mesh';

export interface EnhanceOperations {
  /** High-boost filtering. `boost` is 1.5 by default; 0 changes nothing, and down to −1 smooths. */
  enhance: {
    params: { mesh: MeshId; boost?: number };
    /** The vertices keep their order. `displacement` is how far each moved, negative where it sank. */
    result: { mesh: MeshInfo; displacement: Layer };
  };
}

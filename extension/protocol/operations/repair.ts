import type { MeshId, MeshInfo } from '../mesh';
import type { Highlight } from './inspect';

/** Each is an option of `repair`, on by default, and a count in its result. */
export const REPAIR_STEPS = [
  'weld',
  'dropDegenerate',
  'dropDuplicates',
  'orient',
  'splitNonManifold',
  'fillHoles',
  'dropBuried',
  'dropDebris',
] as const;

export type RepairStep = (typeof REPAIR_STEPS)[number];

export interface RepairOptions extends Partial<Record<RepairStep, boolean>> {
  /** How near, in the file's units, vertices on open edges must be to be welded. Defaults to `crackTolerance`. */
  weldTolerance?: number;
  /** Holes with more edges are left open. By default there is no limit. */
  maxHoleEdges?: number;
  /** A part is debris when it is less than this share of the whole mesh across. Defaults to 0.01. */
  debrisSize?: number;
}

export interface RepairOperations {
  /** Inspect the mesh and the result for the findings before and after. */
  repair: {
    params: RepairOptions & { mesh: MeshId };
    result: {
      mesh: MeshInfo;
      /** False where there was nothing to do: the result is then the same in every value. */
      changed: boolean;
      /** What each step did. `describeStep` in repair-words.ts puts it in words. */
      steps: Record<RepairStep, number>;
      /** The tolerance that was used. */
      weldTolerance: number;
      /** Triangles to draw over the result. */
      preview: { added: Highlight; flipped: Highlight; removed: Highlight };
    };
  };
  /** Rebuild as solid: a closed manifold surface around all that is inside. It keeps the unit and nothing else. */
  rebuild: {
    params: {
      mesh: MeshId;
      /** Cells along the longest side, from 8 to 2,048. */
      resolution: number;
      /** To simplify to. By default, as few as stay within about a tenth of a cell. 0 keeps them all. */
      triangles?: number;
    };
    result: {
      mesh: MeshInfo;
      /** Detail that is finer than this is lost. */
      cellSize: number;
      chunks: number;
    };
  };
}

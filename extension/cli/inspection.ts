import type { Inspection } from '../protocol/operations/inspect';

/** The counts that are zero on a sound mesh, and what people call them. */
export const DEFECTS = {
  holes: 'Holes',
  boundaryEdges: 'Boundary edges',
  nonManifoldEdges: 'Non-manifold edges',
  nonManifoldVertices: 'Non-manifold vertices',
  misorientedEdges: 'Misoriented edges',
  degenerateTriangles: 'Degenerate triangles',
  duplicateTriangles: 'Duplicate triangles',
  selfIntersections: 'Self-intersections',
  buriedFaces: 'Buried faces',
  insideOutFaces: 'Inside-out faces',
} satisfies Partial<Record<keyof Inspection, string>>;

export const DEFECT_FIELDS = Object.keys(DEFECTS) as (keyof typeof DEFECTS)[];

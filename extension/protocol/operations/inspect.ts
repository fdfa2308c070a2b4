import type { MeshId, Vec3 } from '../mesh';

/** The fields of `meshlens inspect --json`. */
export interface Inspection {
  triangles: number;
  vertices: number;
  edges: number;
  components: number;
  boundaryEdges: number;
  holes: number;
  nonManifoldEdges: number;
  nonManifoldVertices: number;
  misorientedEdges: number;
  degenerateTriangles: number;
  duplicateTriangles: number;
  selfIntersections: number;
  buriedFaces: number;
  insideOutFaces: number;
  closed: boolean;
  area: number;
  volume: number | null;
  bboxMin: Vec3;
  bboxMax: Vec3;
  unit: string | null;
}

export interface InspectOperations {
  inspect: { params: { mesh: MeshId }; result: { inspection: Inspection } };
}

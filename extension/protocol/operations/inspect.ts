import type { Bounds, MeshId, Vec3 } from '../mesh';

/** The fields of `meshlens inspect --json`. docs/methods/findings.md defines each. */
export interface Inspection {
  triangles: number;
  vertices: number;
  edges: number;
  components: number;
  /** Components that are sound hollows inside another. */
  cavities: number;
  boundaryEdges: number;
  holes: number;
  /** Holes that are only rounding, and so close when vertices within `crackTolerance` are welded. */
  roundingCracks: number;
  /** Null where there are no such cracks. */
  crackTolerance: number | null;
  nonManifoldEdges: number;
  nonManifoldVertices: number;
  misorientedEdges: number;
  degenerateTriangles: number;
  duplicateTriangles: number;
  /** Pairs of triangles. */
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

/** Each is also the field of Inspection that counts it. They are in the order in which to show them. */
export const DEFECT_KINDS = [
  'holes',
  'roundingCracks',
  'nonManifoldEdges',
  'nonManifoldVertices',
  'misorientedEdges',
  'selfIntersections',
  'insideOutFaces',
  'buriedFaces',
  'duplicateTriangles',
  'degenerateTriangles',
] as const;

export type DefectKind = (typeof DEFECT_KINDS)[number];

/** As a kind, `holes` leaves out the rounding cracks: see `countOf` in findings.ts. */
export type FindingKind = DefectKind | 'components';

/** Findings of one kind that touch each other: one hole, one flipped patch, one part. */
export interface Place {
  /** Among the kind's places, of which the largest comes first. */
  index: number;
  /**
   * Its edges (holes, cracks, non-manifold and misoriented edges), vertices (non-manifold vertices), pairs
   * (self-intersections) or triangles (the rest).
   */
  count: number;
  /** May have no size, as around a vertex. */
  bounds: Bounds;
  /** Of a ball about the centre of `bounds` that shows the place with some of its surroundings. Never zero. */
  radius: number;
  /** From the place towards a camera that sees it. Of unit length. */
  direction: Vec3;
  /** No direction that was tried sees a third of it from outside the mesh. */
  hidden: boolean;
  /** The first few of its faces and vertices, by their index in the file, from 0. */
  faces: number[];
  vertices: number[];
  /** Of its edges, for the kinds that are edges. */
  length: number | null;
  /** Of its triangles, for the kinds that are triangles. */
  area: number | null;
  /** For a component that encloses one. Negative for a cavity, or a shell that is inside out. */
  volume: number | null;
}

/** Geometry to draw over the mesh. A point's place in the file's coordinates is `origin` plus its three values. */
export interface Highlight {
  origin: Vec3;
  /** Nine values a triangle, six a line, three a point. */
  triangles: Float32Array;
  lines: Float32Array;
  points: Float32Array;
  /** False where these are an even sample of more. */
  complete: boolean;
}

export interface InspectOperations {
  /** The findings stay cached on the mesh, so the calls below are quick after it. */
  inspect: { params: { mesh: MeshId }; result: { inspection: Inspection } };
  /** A page of a kind's places. `first` defaults to 0, and `count` to 50, of at most 1,000. */
  findings: {
    params: { mesh: MeshId; kind: FindingKind; first?: number; count?: number };
    result: { total: number; places: Place[] };
  };
  /**
   * One place, or without `place` all of the kind, in at most `limit` elements (20,000 by default). Triangles
   * with no area also come as lines, and self-intersections also as the lines along which they cross.
   */
  highlight: {
    params: { mesh: MeshId; kind: FindingKind; place?: number; limit?: number };
    result: { highlight: Highlight };
  };
  /** Self-intersections alone, computed afresh: the pairs, and the triangles that are in one, ascending. */
  selfIntersections: { params: { mesh: MeshId }; result: { pairs: number; triangles: Uint32Array } };
}

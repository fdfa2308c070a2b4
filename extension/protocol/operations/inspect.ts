import * as z from 'zod';
import type { Vec3 } from '../mesh';
import { defineQuery, noOptions, opaque } from '../table/define';
import { box, count, vec3 } from '../table/options';

/** The fields of `meshlens inspect --json`. docs/methods/findings.md says how each is found. */
export const inspection = z.object({
  triangles: count().describe('An n-gon counts n − 2.'),
  vertices: count().describe('Distinct, and used by a face.'),
  edges: count().describe('Distinct, and used by a face.'),
  components: count().describe('Pieces that are connected through shared vertices.'),
  cavities: count().describe('Components that are sound hollows inside another.'),
  boundaryEdges: count().describe('Edges with one face.'),
  holes: count().describe('Connected groups of boundary edges, rounding cracks included.'),
  roundingCracks: count().describe('Holes that are only rounding.'),
  crackTolerance: z.number().nullable().describe('The welding distance that closes those, or null.'),
  nonManifoldEdges: count().describe('Edges with three or more faces.'),
  nonManifoldVertices: count().describe('Vertices whose faces fall into groups that share no edge there.'),
  misorientedEdges: count().describe('Edges with two faces that run along them in the same direction.'),
  degenerateTriangles: count().describe('Triangles of exactly zero area.'),
  duplicateTriangles: count().describe('Triangles with the three vertices of an earlier one, in any order.'),
  selfIntersections: count().describe(
    'Pairs of triangles that meet anywhere but in shared vertices or a shared edge. Degenerate and duplicate triangles are left out.',
  ),
  buriedFaces: count().describe(
    'Faces whose winding number at the centroid, without the face itself, is above 1.01. On a sound surface it is 0.5.',
  ),
  insideOutFaces: count().describe('Faces where that number is below −0.25.'),
  strayVertices: count().describe('Vertices at the tip of a spike, far from all the rest.'),
  overlappingObjects: count().describe(
    'Objects of a 3MF that share some of their inside with another. Each is a solid of its own, so this is no defect.',
  ),
  closed: z.boolean().describe('There is no boundary edge.'),
  area: z.number().describe('Of all the triangles.'),
  volume: z
    .number()
    .nullable()
    .describe('Signed. Null unless every edge is run as often one way as the other.'),
  bboxMin: vec3().describe('The least coordinates.'),
  bboxMax: vec3().describe('The greatest coordinates.'),
  unit: z.string().nullable().describe('Null where the format has none.'),
});

export type Inspection = z.output<typeof inspection>;

/** Each is also the field of Inspection that counts it. They are in the order in which to show them. */
export const DEFECT_KINDS = [
  'strayVertices',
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

/** The rounding cracks are among the holes too. */
export type FindingKind = DefectKind | 'overlappingObjects' | 'components';

/** Findings of one kind that touch each other: one hole, one flipped patch, one part. */
export const place = z.object({
  index: count().describe(
    "Among the kind's places, of which the largest comes first. Among holes, cracks come last.",
  ),
  count: count().describe(
    'Its edges (holes, cracks, non-manifold and misoriented edges), vertices (stray and non-manifold ones), pairs (self-intersections) or triangles (the rest).',
  ),
  bounds: box().describe('May have no size, as around a vertex.'),
  radius: z
    .number()
    .describe(
      'Of a ball about the centre of `bounds` that shows the place with some of its surroundings. Never zero.',
    ),
  direction: vec3().describe('From the place towards a camera that sees it. Of unit length.'),
  hidden: z.boolean().describe('No direction that was tried sees a third of it from outside the mesh.'),
  faces: z.array(count()).describe('The first few of its faces, by their index in the file, from 0.'),
  vertices: z.array(count()).describe('The same for its vertices.'),
  length: z.number().nullable().describe('Of its edges, for the kinds that are edges.'),
  area: z.number().nullable().describe('Of its triangles, for the kinds that are triangles.'),
  volume: z
    .number()
    .nullable()
    .describe('For a component that encloses one. Negative for a cavity, or a shell that is inside out.'),
});

export type Place = z.output<typeof place>;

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

export const findingKind = z.enum([...DEFECT_KINDS, 'overlappingObjects', 'components']);

export const operations = {
  /** The findings stay cached on the mesh, so the queries below are quick after it. */
  inspect: defineQuery({
    inputs: ['mesh'],
    options: noOptions,
    result: opaque<{ inspection: Inspection }>(),
  }),

  /** A page of a kind's places, of at most 1,000. */
  findings: defineQuery({
    inputs: ['mesh'],
    options: z.strictObject({ kind: findingKind, first: count().default(0), count: count().default(50) }),
    result: opaque<{ total: number; places: Place[] }>(),
  }),

  /**
   * One place, or without `place` all of the kind, in at most `limit` elements. Triangles with no area also come
   * as lines, and self-intersections also as the lines along which they cross.
   */
  highlight: defineQuery({
    inputs: ['mesh'],
    options: z.strictObject({ kind: findingKind, place: count().optional(), limit: count().default(20_000) }),
    result: opaque<{ highlight: Highlight }>(),
  }),

  /** One for each of the mesh's `helpers`: its triangles, and its sharp edges as lines. */
  helperShapes: defineQuery({
    inputs: ['mesh'],
    options: noOptions,
    result: opaque<{ shapes: Highlight[] }>(),
  }),

  /** Self-intersections alone, computed afresh: the pairs, and the triangles that are in one, ascending. */
  selfIntersections: defineQuery({
    inputs: ['mesh'],
    hostOnly: true,
    options: noOptions,
    result: opaque<{ pairs: number; triangles: Uint32Array }>(),
  }),
};

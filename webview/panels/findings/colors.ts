import type { FindingKind } from '../../../extension/protocol/operations/inspect';
import { REGION_COLORS, type Rgba, rgba } from '../../layers/palette';

/** Grey, since every colour here stands for a kind. */
export const QUIET_BACK_FACE = rgba('#6d7380');

/** Kinds that are drawn alike, as lines or as faces, differ in lightness as well as hue. */
export const KIND_COLORS: Record<FindingKind, Rgba> = {
  strayVertices: rgba('#b36bff'),
  holes: rgba('#f5283c'),
  roundingCracks: rgba('#f0e442'),
  nonManifoldEdges: rgba('#ff7ad9'),
  nonManifoldVertices: rgba('#00d2c0'),
  misorientedEdges: rgba('#1f8fff'),
  selfIntersections: rgba('#ffa31a'),
  insideOutFaces: REGION_COLORS.inverted,
  buriedFaces: rgba('#12a873'),
  duplicateTriangles: rgba('#6fd3ff'),
  degenerateTriangles: rgba('#b4e61e'),
  overlappingObjects: rgba('#c98a5e'),
  components: REGION_COLORS.inside,
};

// What each step that works on a document's pieces makes of their outcomes, so that its figures are those of the
// flattened result.
import type { MeshInfo } from '../../protocol/mesh';
import type { Params, Result } from '../../protocol/operations';
import type { StepName } from '../../protocol/steps';
import type { Request } from '../request';
import { remeshPieces } from './remesh';
import { gatherRepair } from './repair';
import { simplifyPieces } from './simplify';
import type { HeldPiece } from './store';

/** One run of a step on a document. */
export interface Piecework<Name extends StepName> {
  request: Request;
  /** As for the flattened mesh. */
  params: Params<Name>;
  before: MeshInfo;
  pieces: HeldPiece[];
  /** Runs the step on each piece, with its lengths to scale. */
  runEach(): Promise<(Result<Name> | undefined)[]>;
  /** Puts the new meshes, by piece, into the document, and returns it flattened. The last call counts. */
  assemble(outcomes: ({ mesh: MeshInfo; changed?: boolean } | undefined)[]): Promise<MeshInfo>;
  /** Runs a native query on the result, `mesh`, and the input, `other`. A panel gets its layers packed. */
  measure<Figures>(nativeName: string, after: MeshInfo): Promise<Figures>;
}

/** Gives nothing where the step must flatten after all. */
export type Piecewise<Name extends StepName> = (work: Piecework<Name>) => Promise<Result<Name> | undefined>;

/** For a step whose result holds no figures of the mesh. */
export const withoutFigures: Piecewise<StepName> = async (work) => {
  const outcomes = await work.runEach();
  return { ...outcomes.find((outcome) => outcome)!, mesh: await work.assemble(outcomes) };
};

export const PIECEWISE: { [Name in StepName]?: Piecewise<Name> } = {
  async enhance(work) {
    const mesh = await work.assemble(work.params.boost === 0 ? [] : await work.runEach());
    const moves = await work.measure<Omit<Result<'enhance'>, 'mesh' | 'boost'>>('displacementFrom', mesh);
    return { mesh, boost: work.params.boost!, ...moves };
  },
  remesh: remeshPieces,
  repair: gatherRepair,
  simplify: simplifyPieces,
};

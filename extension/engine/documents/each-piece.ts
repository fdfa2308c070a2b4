// Runs a step on one piece of a document after another.
import { EngineError } from '../../protocol/errors';
import type { MeshInfo } from '../../protocol/mesh';
import { stepFieldsOf, type StepName } from '../../protocol/steps';
import { quoted } from '../files/refuse';
import type { Request } from '../request';
import type { HeldPiece } from './store';

export interface PieceOutcome {
  mesh: MeshInfo;
  changed?: boolean;
}

/** `params` for one piece, with each length in the piece's own frame. */
export function paramsFor(name: StepName, params: object, { mesh, scale }: HeldPiece): object {
  const own: Record<string, unknown> = { ...params, mesh: mesh.id };
  for (const { name: option, kind } of stepFieldsOf(name)) {
    if (kind === 'length' && typeof own[option] === 'number') own[option] /= scale;
  }
  return own;
}

/** Warnings that differ only in their figures are given once, for the first piece, with a count of the others. */
function summarise(warnings: { piece: string; text: string }[]): string[] {
  const kinds = new Map<string, { piece: string; text: string; others: number }>();
  for (const warning of warnings) {
    const kind = warning.text.replace(/[\d.,]*\d|“.*”/g, '');
    const known = kinds.get(kind);
    if (known) known.others++;
    else kinds.set(kind, { ...warning, others: 0 });
  }
  return [...kinds.values()].map(({ piece, text, others }) => {
    const more = others === 1 ? 'one more mesh' : `${others.toLocaleString('en')} more meshes`;
    return `In ${quoted(piece)}${others > 0 ? `, and likewise in ${more}` : ''}: ${text}`;
  });
}

/** Among several pieces, one that the step refuses stays as it is, with a warning, and has no outcome. */
export async function eachPiece<Outcome>(
  request: Request,
  pieces: HeldPiece[],
  work: (piece: HeldPiece) => Promise<Outcome>,
): Promise<(Outcome | undefined)[]> {
  if (pieces.length === 1 && pieces[0].placements.length === 1) return [await work(pieces[0])];
  const { warnings } = request.info;
  const said: { piece: string; text: string }[] = [];
  const outcomes: (Outcome | undefined)[] = [];
  let refusal: EngineError | undefined;
  for (const piece of pieces) {
    const earlier = warnings.length;
    try {
      outcomes.push(await request.asPart(outcomes.length, pieces.length, () => work(piece)));
    } catch (error) {
      if (!(error instanceof EngineError) || error.kind !== 'input') throw error;
      refusal ??= error;
      outcomes.push(undefined);
      request.warn(
        `It was left as it is: ${error.message.replace(/^(has|is) /, 'it $1 ').replace(/\.$/, '')}.`,
      );
    }
    said.push(...warnings.splice(earlier).map((text) => ({ piece: piece.name, text })));
  }
  if (refusal && outcomes.every((outcome) => !outcome)) throw refusal;
  warnings.push(...summarise(said));
  return outcomes;
}

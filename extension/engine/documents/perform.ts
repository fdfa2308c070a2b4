// Takes a step through the document of its mesh, in the way that the step's `worksOn` says.
import type { MeshId, MeshInfo } from '../../protocol/mesh';
import type { OperationName, Params, Result } from '../../protocol/operations';
import { definitionOf, isStepName, type StepName } from '../../protocol/steps';
import { type Made, perform } from '../host-operations';
import type { Request } from '../request';
import { leaveDocument, type SourceDocument } from './document';
import { eachPiece, paramsFor } from './each-piece';
import { PIECEWISE, type Piecewise, withoutFigures } from './piecewise';
import type { Documents } from './store';

/** With `runAndPack`, `operation` names the step. */
interface Given {
  mesh?: MeshId;
  other?: MeshId;
  operation?: string;
}

type Meshes = ReadonlyMap<MeshId, MeshInfo>;

async function flattened(request: Request, document: SourceDocument, unit: string | null): Promise<MeshInfo> {
  const data = { ...(await document.flatten(request)), unit };
  return (await request.run<Result<'fromData'>>('fromData', { data })).mesh;
}

async function onPieces(
  request: Request,
  documents: Documents,
  step: StepName,
  params: Given,
  meshes: Meshes,
): Promise<Made | undefined> {
  const before = meshes.get(params.mesh!)!;
  const source = documents.get(before.id)!;
  const pieces = await documents.piecesOf(request, before.id);
  if (pieces.every(({ placements }) => placements.length === 0)) return undefined;

  await request.foresee(
    step,
    params,
    pieces.map(({ mesh }) => mesh),
  );

  let document = source;
  const result = await ((PIECEWISE[step] ?? withoutFigures) as Piecewise<StepName>)({
    request,
    params: params as Params<StepName>,
    before,
    pieces,
    runEach: () =>
      eachPiece(
        request,
        pieces,
        (piece) =>
          perform(request, step, paramsFor(step, params, piece), meshes) as Promise<Result<StepName>>,
      ),
    async assemble(outcomes) {
      const changed = pieces.map((piece, index) => {
        const { mesh, changed = true } = outcomes[index] ?? {};
        return changed && mesh?.id !== piece.mesh.id ? mesh : undefined;
      });
      document = changed.some((mesh) => mesh) ? await source.withPieces(request, changed) : source;
      return flattened(request, document, before.unit);
    },
    measure(nativeName, after) {
      const both = { mesh: after.id, other: before.id };
      return params.operation === step
        ? request.run('runAndPack', { ...params, ...both, operation: nativeName })
        : request.run(nativeName, both);
    },
  });
  return result && { ...result, document };
}

async function onPlacement(
  request: Request,
  source: SourceDocument,
  step: StepName,
  params: Given,
  meshes: Meshes,
): Promise<Made | undefined> {
  const result = (await perform(request, step, params, meshes)) as Result<'transform'>;
  const transform = [0, 1, 2, 3].flatMap((column) => result.matrix.slice(0, 3).map((row) => row[column]));
  const document = source.placed(transform, result.mesh.unit);
  return document && { ...result, document, mesh: await flattened(request, document, result.mesh.unit) };
}

export async function performWhole(
  request: Request,
  documents: Documents,
  name: OperationName,
  params: Given,
  meshes: Meshes,
): Promise<Made> {
  const step = name === 'runAndPack' ? params.operation : name;
  if (!isStepName(step)) return perform(request, name, params, meshes);

  const { worksOn, title } = definitionOf(step);
  const document = documents.get(params.mesh!);
  const whole =
    document &&
    worksOn &&
    (worksOn === 'pieces'
      ? await onPieces(request, documents, step, params, meshes)
      : await onPlacement(request, document, step, params, meshes));
  if (whole) return whole;

  const alone = await leaveDocument(request, params.mesh!, `${title} makes one plain mesh`);
  for (const note of alone.notes) request.warn(note);
  const other = params.other && (await documents.get(params.other)?.standalone?.(request, params.other));
  const result = await perform(
    request,
    name,
    { ...params, mesh: alone.mesh, ...(other && { other }) },
    meshes,
  );
  // The step saw only what was left, and may think that nothing has changed.
  const subtractedParts = meshes.get(params.mesh!)?.helpers?.filter(({ role }) => role === 'negative').length;
  return { ...result, ...(subtractedParts && 'changed' in result ? { changed: true, subtractedParts } : {}) };
}

import { rampOf } from '../protocol/color-scale';
import { deviationScale, usualReach } from '../protocol/deviation-colors';
import { EngineError } from '../protocol/errors';
import { type Length, resolveLength } from '../protocol/length';
import { bulkOf, type MeshId, type MeshInfo, sidesOf } from '../protocol/mesh';
import { OPERATIONS, type OptionsOf, type Params, type Result } from '../protocol/operations';
import { conversionBetween } from '../protocol/operations/compare';
import { unitNamed } from '../protocol/units';
import type { HostCall } from './host-call';
import { completeParams } from './params';

type Prepared = Params<'compare'> & { toleranceAsWritten?: Length };

/** Less than the ten between millimetres and centimetres, since a scan may cover only some of a part. */
const SUSPECT_RATIO = 5;

/** Where only one mesh has a unit, the other's numbers are taken in it. Their sizes may show that to be wrong. */
function warnOfMissingUnit(call: HostCall, pair: MeshInfo[], units: (string | null)[]): void {
  const symbol = unitNamed(units[0] ?? units[1])?.symbol;
  const sizes = pair.map(({ bounds }) => Math.hypot(...sidesOf(bounds)));
  const ratio = Math.max(...sizes) / Math.min(...sizes);
  if (!symbol || !units.includes(null) || !Number.isFinite(ratio) || ratio < SUSPECT_RATIO) return;
  call.warn(
    `The ${units[0] ? 'second' : 'first'} mesh has no unit, so it is given the other's (${symbol}), and one is then ${Math.round(ratio)} times the size of the other. If that is wrong, assume a unit for it.`,
  );
}

/** Compares in the first mesh's unit. The moved copy of it, and the converted one of the other, last only for the request. */
export async function compare(
  call: HostCall,
  { mesh, other, assumeUnit = null, ...options }: Prepared,
  meshes: ReadonlyMap<MeshId, MeshInfo>,
): Promise<Result<'compare'>> {
  const { align, fitScale, oneWay, toleranceAsWritten, ignoreUnits } = options;
  const hasCloud = [mesh, other].some((id) => meshes.get(id)?.faces === 0);
  const unitOf = (id: MeshId): string | null => meshes.get(id)?.unit ?? assumeUnit;
  const transformed = async (mesh: MeshId, options: OptionsOf<'transform'>): Promise<MeshInfo> => {
    const params = completeParams(OPERATIONS, meshes, 'transform', { mesh, ...options, assumeUnit });
    return (await call.run<Result<'transform'>>('transform', params)).mesh;
  };

  const converted = ignoreUnits ? null : conversionBetween(unitOf(other), unitOf(mesh));
  // A scan's file seldom has a unit. Its numbers are then compared with the other's, and so are in that one's.
  const unit = unitOf(mesh) ?? unitOf(other);
  const second = converted ? await transformed(other, { unit: converted.to }) : meshes.get(other);
  if (!second) throw new EngineError('usage', `there is no mesh ${other}`);
  if (!ignoreUnits && !fitScale)
    warnOfMissingUnit(call, [meshes.get(mesh) ?? second, second], [unitOf(mesh), unitOf(other)]);
  const reference = { bounds: bulkOf(second), unit };
  const tolerance = toleranceAsWritten && resolveLength(toleranceAsWritten, reference);
  other = second.id;

  const pose =
    align || fitScale
      ? await call.run<Result<'alignment'>>('alignment', { mesh, other, fitScale })
      : undefined;
  if (pose) mesh = (await transformed(mesh, { matrix: pose.matrix })).id;
  const figures = await call.run<Result<'compare'>>('compare', { mesh, other, oneWay, tolerance });
  const result = { ...figures, converted, ...pose, reference };
  if (!options.map) return result;

  const { aToB, partial, signedMin } = figures;
  const map = { isSigned: signedMin !== null, tolerance: figures.tolerance };
  const median = hasCloud || partial || oneWay ? aToB.median : undefined;
  const mapReach =
    options.mapReach ?? usualReach(map, { largest: aToB.max, median, bounds: reference.bounds });
  const ramp = rampOf(deviationScale(map, mapReach));
  return {
    ...result,
    mapReach,
    ...(await call.run<{ mesh: MeshInfo }>('withDeviation', { mesh, other, ramp })),
  };
}

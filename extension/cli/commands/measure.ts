import type { Command } from 'commander';
import { findInputs, type Job } from '../../engine/outputs';
import { rampOf, thicknessColors } from '../../protocol/color-scale';
import { MAP_EXTENSIONS } from '../../protocol/formats';
import { OPERATIONS, type OptionsOf, type Result } from '../../protocol/operations';
import { checkOptions } from '../../protocol/table/check';
import { flagOf } from '../../protocol/table/fields';
import { formatShare, jsonOf } from '../../protocol/table/figures';
import { formatMeasure, unitNamed } from '../../protocol/units';
import { counted } from '../../protocol/words';
import { addSkipExisting, INPUTS, type OutputOptions, PATTERN } from '../common-options';
import { saveMesh, writeEach, type Written } from '../jobs';
import { addOptions, givenOptions } from '../options';
import { Session } from '../session';
import type { Task } from '../task';
import { point, type Row } from '../terminal/text';

const definition = OPERATIONS.measure;
type Measures = Result<'measure'>;

/** The JSON has more. */
const PLACES_PRINTED = 3;

const plain = (value: number) => formatMeasure(value, 1, null);

function massRows(measures: Measures, unit: string | null, density: unknown): Row[] {
  const { area, volume, mass, massUnit, centreOfMass, principalMoments } = measures;
  const size: Row[] = [
    ['Area', formatMeasure(area, 2, unit)],
    ['Volume', volume === null ? 'none' : formatMeasure(volume, 3, unit)],
  ];
  if (mass === null || !centreOfMass || !principalMoments) return [...size, ['Mass', 'none', 'yellow']];
  // Rounding leaves a symmetric part's centre some 1e-17 of its size off zero.
  const centre = centreOfMass.map((x) => (Math.abs(x) < 1e-12 * Math.sqrt(area) ? 0 : x));
  const atDensity = `, at a density of ${density ?? 1}`;
  const inertiaUnit = massUnit ? ` ${massUnit} ${unitNamed(unit)?.symbol}²` : '';
  return [
    ...size,
    ['Mass', plain(mass) + (massUnit ? ` ${massUnit}` : atDensity)],
    ['Centre of mass', point(centre)],
    ['Principal moments', principalMoments.map(plain).join('; ') + inertiaUnit],
  ];
}

function thicknessRows({ thickness }: Measures, unit: string | null): Row[] {
  const { min, p1, median, minWall, shareBelow, shareUnknown, thinPlaces, places } = thickness;
  if (min === null || p1 === null || median === null)
    return [['Thickness', 'none: no face has a wall behind it']];
  const length = (value: number) => formatMeasure(value, 1, unit);
  const unknown = shareUnknown > 0 ? `; ${formatShare(shareUnknown)} has no wall behind it` : '';
  const spread: Row = [
    'Thickness',
    `least ${length(min)}, 1% under ${length(p1)}, median ${length(median)}${unknown}`,
  ];
  if (minWall === null) return [spread];
  const label = `Under ${length(minWall)}`;
  if (!thinPlaces) return [spread, [label, 'no wall', 'green']];
  return [
    spread,
    [label, `${formatShare(shareBelow!)} of the surface, in ${counted(thinPlaces, ['place'])}`, 'yellow'],
    ...places
      .slice(0, PLACES_PRINTED)
      .map((place): Row => ['', `${length(place.thickness)} at ${point(place.position)}`]),
  ];
}

function shapeRows({ overhang, angles, edgeLength }: Measures, unit: string | null): Row[] {
  const { areaAbove, shareAbove, limit, up } = overhang;
  const leaning =
    areaAbove > 0 ? `${formatMeasure(areaAbove, 2, unit)} (${formatShare(shareAbove)})` : 'none';
  const [least, mean, most] = [edgeLength.min, edgeLength.mean, edgeLength.max].map((x) =>
    formatMeasure(x, 1, unit),
  );
  const slivers = `${formatShare(angles.shareUnder10)} of the triangles have one under 10°`;
  return [
    ['Overhang', `${leaning} past ${limit}°, with ${up.toUpperCase()} up`],
    ['Angles', `${plain(angles.min)}° to ${plain(angles.max)}°; ${slivers}`],
    ['Edge lengths', `${least} to ${most}, mean ${mean}`],
  ];
}

async function measureFile(
  task: Task,
  file: string,
  options: OptionsOf<'measure'>,
  job?: Job,
): Promise<Written> {
  const { id: mesh, unit } = await task.open(file);
  const measures = await task.run('measure', { mesh, ...options });
  if (job) {
    const { min, max, minWall } = measures.thickness;
    const ramp = rampOf(thicknessColors([min ?? 0, max ?? 1], minWall, unit).scale);
    await saveMesh(task, job, (await task.run('withMaps', { mesh, up: options.up, ramp })).mesh, {});
  }
  return {
    fields: { ...jsonOf(definition.result, measures), unit },
    rows: [
      ...massRows(measures, unit, options.density),
      ...thicknessRows(measures, unit),
      ...shapeRows(measures, unit),
    ],
  };
}

function measure(
  inputs: string[],
  { output, skipExisting }: Partial<OutputOptions>,
  command: Command,
): Promise<void> {
  const options = checkOptions(definition, givenOptions(command, definition.options), flagOf);
  if (skipExisting && output === undefined) throw new Error('--skip-existing needs -o');
  return Session.run(command, definition.result, async (session) => {
    if (output !== undefined) {
      const writing = { inputs, output, skipExisting, extensions: MAP_EXTENSIONS };
      return writeEach(session, writing, (task, job) => measureFile(task, job.input, options, job));
    }
    const items = (await findInputs(inputs, session.signal)).map(({ file }) => ({
      file,
      answer: async (task: Task) => ({ title: file, ...(await measureFile(task, file, options)) }),
    }));
    return session.answerAll(items, { matters: false });
  });
}

export function addMeasure(program: Command): void {
  const command = program.command('measure').description(definition.summary).argument('<in...>', INPUTS);
  addOptions(command, definition.options).option(
    '-o, --output <file>',
    `A PLY, VTP or VTU file to save the maps in. ${PATTERN}`,
  );
  addSkipExisting(command).action(measure);
}

import path from 'node:path';
import { EngineError, isCancellation, toFailure } from '../../protocol/errors';
import {
  capacityOf,
  formatNames,
  formatOfName,
  FORMATS,
  isWritable,
  WRITABLE_EXTENSIONS,
  type WritableFormat,
} from '../../protocol/formats';
import type { MeshId, MeshInfo } from '../../protocol/mesh';
import type { Params, Result } from '../../protocol/operations';
import type { Inspection } from '../../protocol/operations/inspect';
import { leaveDocument, type SourceDocument } from '../documents/document';
import type { HostCall } from '../host-call';
import { CODECS, type Saving } from './codecs';
import { keptSound } from './keep-sound';
import { lossesOf, type MeshOutline } from './losses';
import { readGeometry } from './open';
import { IDENTITY } from './scene';
import { SideFilePlan } from './side-file-plan';
import { planSize, type SizeOptions } from './size';

function formatToWrite(file: string): WritableFormat {
  const format = formatOfName(file);
  if (format && isWritable(format)) return format;
  throw new EngineError(
    'usage',
    `the name must end in one of ${WRITABLE_EXTENSIONS.map((name) => `.${name}`).join(', ')}`,
  );
}

/** The mesh's document at the size at which it will be written, if the format is its own. */
async function prepareWhole(
  call: HostCall,
  format: WritableFormat,
  options: SizeOptions & { mesh: MeshId; keepSound?: boolean },
): Promise<{ document: SourceDocument; triangles: number; notes: string[] } | undefined> {
  const source = call.documentOf(options.mesh);
  if (!source?.formats.includes(format) || options.keepSound) return undefined;
  const { outline, triangles, longestSide } = await call.run<MeshOutline>('outline', { mesh: options.mesh });
  const { scale, unit, note } = planSize(format, { unit: outline.unit, longestSide }, options);
  const scaling = IDENTITY.map((value) => value * scale);
  const same = scale === 1 && (unit === null || unit === outline.unit);
  const document = same ? source : source.placed(scaling, unit);
  return document && { document, triangles, notes: note ? [note] : [] };
}

/** The mesh at the size and in the form in which it will be written, and sentences on what that changes. */
async function prepare(
  call: HostCall,
  format: WritableFormat,
  options: SizeOptions & { mesh: MeshId; text?: boolean; keepSound?: boolean; assumeUnit?: string | null },
): Promise<Saving & { scale: number; mended: boolean; notes: string[] }> {
  const { name, holds, holdsAsText } = FORMATS[format];
  const alone = await leaveDocument(call, options.mesh, `This ${name} file holds one plain mesh`);
  let { mesh } = alone;
  let { text = false } = options;
  let facts = await call.run<MeshOutline>('outline', { mesh });
  if (facts.faces === 0 && !holds.pointClouds) {
    const others = formatNames((other) => other.holds?.pointClouds);
    throw new EngineError('usage', `${name} cannot hold a point cloud. Save it as ${others}`);
  }
  if (facts.faces > 0 && holds.pointClouds === 'only') {
    const others = formatNames((other) => other.holds && other.holds.pointClouds !== 'only');
    throw new EngineError(
      'usage',
      `${name} holds only points, and this mesh has faces. Save it as ${others}`,
    );
  }

  const size = planSize(format, { unit: facts.outline.unit, longestSide: facts.longestSide }, options);
  if (size.scale !== 1 || size.unit !== facts.outline.unit) {
    const params = { mesh, scale: size.scale, unit: size.unit ?? '' };
    mesh = (await call.run<{ mesh: MeshInfo }>('resized', params)).mesh.id;
    facts = await call.run<MeshOutline>('outline', { mesh });
  }

  const notes = size.note ? [size.note] : [];
  if (!facts.fitsFloat && capacityOf(format, text).positions === 'float' && holdsAsText) {
    notes.push(
      `Binary ${name} cannot hold these coordinates precisely, so the file is text ${name}. Many programs will still round them.`,
    );
    text = true;
  }
  const resized = mesh;
  if (options.keepSound) {
    const inFloats = facts.fitsFloat && capacityOf(format, text).positions === 'float';
    const sound = await keptSound(call, mesh, { inFloats, longestSide: facts.longestSide });
    if (sound.note) notes.push(sound.note);
    if (sound.mesh !== mesh) facts = await call.run<MeshOutline>('outline', { mesh: sound.mesh });
    ({ mesh } = sound);
  }
  return {
    ...facts,
    mesh,
    format,
    text,
    scale: size.scale,
    mended: mesh !== resized || alone.mesh !== options.mesh,
    notes: [...notes, ...alone.notes, ...lossesOf(format, text, facts, options.assumeUnit)],
  };
}

/** A check that fails, as for lack of memory, must not cost the user the file. */
async function inspectFile(call: HostCall, file: string, format: WritableFormat): Promise<Inspection | null> {
  try {
    const { id } = await readGeometry(call, file, format);
    return (await call.run<Result<'inspect'>>('inspect', { mesh: id })).inspection;
  } catch (error) {
    if (isCancellation(error)) throw error;
    call.warn(`The file could not be checked for defects: ${toFailure(error).message}.`);
    return null;
  }
}

/** Writes nothing: it rounds the coordinates as the writers do, and a test holds the two equal. */
export async function inspectAs(call: HostCall, params: Params<'inspectAs'>): Promise<Result<'inspectAs'>> {
  const inspections: Result<'inspectAs'>['inspections'] = {};
  /** Formats that round alike are inspected once. */
  const known = new Map<string, Inspection | undefined>();
  for (const format of params.formats) {
    // A mesh may change as it leaves its document, even for a format that rounds nothing.
    if (capacityOf(format).positions === 'double' && !call.documentOf(params.mesh)) continue;
    if (await prepareWhole(call, format, params)) continue;
    const { mesh, text, fitsFloat, scale, mended } = await prepare(call, format, {
      ...params,
      keepSize: true,
    });
    const exact = capacityOf(format, text).positions === 'double';
    if (exact && !(mended && call.documentOf(params.mesh))) continue;
    const rounding = exact ? 'exact' : `${scale} ${fitsFloat}`;
    if (!known.has(rounding)) {
      const rounded = exact
        ? null
        : await call.run<{ mesh: MeshInfo } | null>('inFloats', {
            mesh,
            aboutAnchor: !fitsFloat,
          });
      const written = rounded?.mesh.id ?? (mended ? mesh : undefined);
      const found =
        written === undefined ? undefined : await call.run<Result<'inspect'>>('inspect', { mesh: written });
      known.set(rounding, found?.inspection);
    }
    inspections[format] = known.get(rounding);
  }
  return { inspections };
}

export async function saveMesh(call: HostCall, params: Params<'save'>): Promise<Result<'save'>> {
  const format = formatToWrite(params.path);
  const saving = (await prepareWhole(call, format, params)) ?? (await prepare(call, format, params));
  saving.notes.forEach((note) => call.warn(note));

  const plan = new SideFilePlan(call, path.resolve(params.path));
  const write = await ('document' in saving
    ? saving.document.write(call, format, plan)
    : CODECS[format].write(call, saving, plan));
  let inspection: Inspection | null = null;
  let checkMilliseconds = 0;
  await plan.write(async (temporary) => {
    await write(temporary);
    if (!params.inspect) return;
    const written = performance.now();
    inspection = await inspectFile(call, temporary, format);
    checkMilliseconds = performance.now() - written;
  });
  const sideFiles = plan.files.map((file) => path.join(path.dirname(params.path), path.basename(file)));
  return { files: [params.path, ...sideFiles], triangles: saving.triangles, inspection, checkMilliseconds };
}

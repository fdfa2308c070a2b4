// What each view draws, and the legend that explains it.
import {
  type Colors,
  colorsOf,
  histogramOf,
  type Ramp,
  rampOf,
  type Swatch,
  thicknessColors,
} from '../../protocol/color-scale';
import { EngineError } from '../../protocol/errors';
import { describeCount, kindsToMark, showsBacks } from '../../protocol/findings';
import {
  AXES,
  type Axis,
  type Bounds,
  type HelperRole,
  type Meaning,
  type MeshInfo,
  sidesOf,
  type Vec3,
} from '../../protocol/mesh';
import { HELPER_COLORS, HELPER_ROLES } from '../../protocol/helper-parts';
import type { TextureData } from '../../protocol/mesh-data';
import { formatLength } from '../../protocol/numbers';
import type { Result } from '../../protocol/operations';
import { BACK_FACE, KIND_COLORS, MISSING, QUIET_BACK_FACE, type Rgba, rgba } from '../../protocol/palette';
import { parsePlane, positionOf } from '../../protocol/plane';
import { verdictOf } from '../../protocol/verdict';
import { FRONT_AXIS, SECTION_MARGIN } from '../../protocol/viewpoint';
import type { HostCall } from '../host-call';
import { type DecodedTexture, decodeImage } from '../images';
import type { Caption } from './legend';
import type { Mark } from './strokes';

/** The fields beside `caption` go to native code. */
export interface Scene {
  caption: Caption;
  coloring: 'file' | 'plain' | 'normals' | 'thickness';
  images?: (DecodedTexture | null)[];
  back?: Rgba;
  ramp?: Ramp;
  marks?: Mark[];
  section?: Bounds & { axis: number };
}

interface Options {
  up: Axis;
  plane?: string | number;
  minWall?: number;
}

type View = (call: HostCall, mesh: MeshInfo, options: Options) => Promise<Scene>;

/** Of one kind. More would cover the picture, and take seconds to draw. */
const MOST_MARKED = 100_000;
const PLANE_RIM = rgba('#7e8a9c');

const colorsFor = (name: string, meaning: Meaning): Colors =>
  colorsOf({ name, meaning, range: [0, 1], typical: [0, 1] });
const backSwatch = (color: Rgba): Swatch => ({ color, label: 'back of a face', striped: true });

function requireFaces({ faces }: MeshInfo, purpose: string): void {
  if (faces === 0)
    throw new EngineError('input', `is a point cloud, with no faces to ${purpose}. Use the shaded view`);
}

const shaded: View = async (call, mesh) => {
  const { textures } = await call.run<{ textures: (TextureData | null)[] }>('shownTextures', {
    mesh: mesh.id,
  });
  const images: Scene['images'] = [];
  for (const texture of textures) {
    call.progress('Decoding the textures', images.length / textures.length);
    try {
      const pixels = texture && (await decodeImage(texture, call.signal));
      images.push(
        pixels && { ...pixels, wrapU: texture.wrapU, wrapV: texture.wrapV, nearest: texture.nearest },
      );
    } catch (error) {
      if (call.signal.aborted) throw error;
      call.warn(`The texture ${texture!.name} is not shown: ${(error as Error).message}.`);
      images.push(null);
    }
  }
  return { coloring: 'file', images, caption: {} };
};

const normals: View = async (_call, mesh) => {
  if (!mesh.attributes.some(({ name }) => name === 'normal')) requireFaces(mesh, 'take normals from');
  const { title, swatches = [] } = colorsFor('Normal direction', 'normal').legend;
  const caption = { title, swatches: mesh.faces > 0 ? [...swatches, backSwatch(BACK_FACE)] : swatches };
  return { coloring: 'normals', back: BACK_FACE, caption };
};

const findings: View = async (call, mesh) => {
  const { inspection } = await call.run<Result<'inspect'>>('inspect', { mesh: mesh.id });
  const marks: Mark[] = [];
  const swatches: Swatch[] = [];
  let title;
  for (const kind of kindsToMark(inspection)) {
    const { highlight } = await call.run<Result<'highlight'>>('highlight', {
      mesh: mesh.id,
      kind,
      limit: MOST_MARKED,
    });
    if (!highlight.complete) title = 'Too many to draw: an even sample';
    marks.push({ ...highlight, color: KIND_COLORS[kind], width: 2.5 });
    swatches.unshift({ color: KIND_COLORS[kind], label: describeCount(inspection, kind) });
  }
  if (marks.length === 0) title = verdictOf(inspection, mesh.unit).text;
  if (showsBacks(inspection)) swatches.push(backSwatch(QUIET_BACK_FACE));
  return { coloring: 'plain', back: QUIET_BACK_FACE, marks, caption: { title, swatches } };
};

const thickness: View = async (call, mesh, { minWall = null }) => {
  requireFaces(mesh, 'measure');
  type Spread = { range: [number, number] | null; quantiles: Float32Array; missing: number };
  const { range, quantiles, missing } = await call.run<Spread>('thicknessSpread', { mesh: mesh.id });
  const { scale, legend } = thicknessColors(range ?? [0, 0], minWall, mesh.unit);
  const caption = {
    ...(range && legend),
    title: `${legend.title}${range ? `, least ${formatLength(range[0], mesh.unit, 3)}` : ''}`,
    histogram: histogramOf(quantiles, scale),
    swatches: missing > 0 ? [{ color: MISSING, label: 'no wall behind' }] : [],
  };
  return { coloring: 'thickness', ramp: rampOf(scale), caption };
};

function outlineOf({ min, max }: Bounds, axis: number): Mark {
  const [u, v] = [(axis + 1) % 3, (axis + 2) % 3];
  const corner = (k: number) =>
    min.map((low, along) => ((along === u && (k + 1) & 2) || (along === v && k & 2) ? max[along] - low : 0));
  const lines = new Float32Array([0, 1, 1, 2, 2, 3, 3, 0].flatMap(corner));
  const none = new Float32Array();
  return { origin: min, lines, triangles: none, points: none, color: PLANE_RIM, width: 1 };
}

const section: View = async (_call, mesh, { up, plane = `${FRONT_AXIS[up]}=50%` }) => {
  requireFaces(mesh, 'cut');
  const { bounds, unit } = mesh;
  const parsed = parsePlane(`${plane}`)!;
  const [axis, position] = [AXES.indexOf(parsed.axis), positionOf(parsed, mesh)];
  if (position < bounds.min[axis] || position > bounds.max[axis]) {
    const [from, to] = [bounds.min, bounds.max].map((corner) => formatLength(corner[axis], unit));
    throw new EngineError(
      'input',
      `the plane ${plane} misses it: its ${parsed.axis} runs from ${from} to ${to}`,
    );
  }
  const margin = SECTION_MARGIN * Math.hypot(...sidesOf(bounds));
  const grown = (corner: Vec3, by: number) =>
    corner.map((value, k) => (k === axis ? position : value + by)) as Vec3;
  const rectangle = { min: grown(bounds.min, -margin), max: grown(bounds.max, margin) };
  const { scale, legend } = colorsFor(
    `Section at ${parsed.axis} = ${formatLength(position, unit)}`,
    'winding',
  );
  return {
    coloring: 'plain',
    ramp: rampOf(scale),
    section: { ...rectangle, axis },
    marks: [outlineOf(rectangle, axis)],
    caption: legend,
  };
};

export const VIEWS = { shaded, normals, findings, thickness, section };

/** A slicer's negative parts, modifiers and the like, which every view shows around the mesh. */
export function outlineHelpers(call: HostCall, { id, helpers = [] }: MeshInfo, scene: Scene): void {
  const colorOf = (role: HelperRole) => rgba(HELPER_COLORS[role]);
  const outlines = (call.documentOf(id)?.helperShapes?.() ?? []).map((shape, index): Mark => ({
    ...shape,
    triangles: new Float32Array(),
    color: colorOf(helpers[index].role),
    width: 1.5,
  }));
  const swatches = [...new Set(helpers.map(({ role }) => role))].map((role) => ({
    color: colorOf(role),
    label: HELPER_ROLES[role].noun,
  }));
  scene.marks = [...outlines, ...(scene.marks ?? [])];
  scene.caption.swatches = [...(scene.caption.swatches ?? []), ...swatches];
}

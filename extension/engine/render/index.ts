// Draws a picture with no browser. Native code casts the rays, and the lines and the legend are added here.
import { PNG } from 'pngjs';
import type * as z from 'zod';
import { EngineError } from '../../protocol/errors';
import { gridSpacing, GROUND_REACH } from '../../protocol/grid';
import { AXES, type Axis, type Bounds, centreOf, type MeshInfo, sidesOf } from '../../protocol/mesh';
import { formatLength, formatNumber } from '../../protocol/numbers';
import type { OPERATIONS, Result } from '../../protocol/operations';
import { CLAY, type Rgba, rgba } from '../../protocol/palette';
import { parseDirection, parseSize } from '../../protocol/picture';
import { EYE_DISTANCE, FILL, FRONT_AXIS, HOME } from '../../protocol/viewpoint';
import { bufferOf } from '../files/bytes';
import type { HostCall } from '../host-call';
import { type Angles, anglesOf, basisOf } from './camera';
import { Canvas } from './canvas';
import { type Caption, drawAxes, layOutLegend, type Theme } from './legend';
import { drawStrokes } from './strokes';
import { outlineHelpers, type Scene, VIEWS } from './views';

/** Checked and complete. */
export type RenderOptions = z.output<typeof OPERATIONS.render.options> & { minWall?: number };

const themeOf = (...hexes: string[]): Theme => {
  const [background, box, border, text, muted] = hexes.map((hex) => rgba(hex));
  return { background, box, border, text, muted };
};
const LIGHT = themeOf('#eef0f4', '#fbfbfc', '#d0d4db', '#26292e', '#6a707a');
const THEMES = {
  dark: themeOf('#232529', '#1b1c1f', '#3a3d43', '#dfe1e5', '#979ca5'),
  light: LIGHT,
  transparent: { ...LIGHT, background: [0, 0, 0, 0] as Rgba },
};

/** Of the picture, where no legend needs room. */
const FULL = 0.92;
/** In a focus's radii: the panel leaves as much around a finding. */
const FOCUS_ROOM = 1.4;
/** Of the shorter side, in pixels. Lines and letters grow in a picture larger than `usual`, and shrink in a small one. */
const SHORTER_SIDE = { usual: 700, small: 360, leastWithLegend: 200 };
/** sin 3°. */
const EDGE_ON = 0.05;
/** Each pixel less its left neighbour: nearly as small as the best filter, in half the time. */
const SUB_FILTER = 1;

/** Turned toward a section's plane. */
function usualAngles({ section }: Scene, up: Axis): Angles {
  const across = section ? AXES[section.axis] : FRONT_AXIS[up];
  if (across === FRONT_AXIS[up]) return HOME;
  return across === up ? { ...HOME, pitch: Math.PI / 3 } : { ...HOME, yaw: Math.PI / 2 - HOME.yaw };
}

function groundUnder(bounds: Bounds, upAxis: Axis, ink: number) {
  const [up, spacing] = [AXES.indexOf(upAxis), gridSpacing(bounds)];
  const reach = GROUND_REACH * (Math.hypot(...sidesOf(bounds)) || 1);
  const centre = centreOf(bounds).with(up, bounds.min[up] - reach / 500);
  return {
    up,
    centre,
    crossing: centre.map((value) => Math.round(value / spacing) * spacing),
    spacing,
    reach,
    ink,
  };
}

function sizeNote({ bounds, unit }: MeshInfo): string {
  const [x, y, z] = sidesOf(bounds);
  return `${formatNumber(x, 3)} × ${formatNumber(y, 3)} × ${formatLength(z, unit, 3)}`;
}

const hexOf = (color: Rgba) =>
  `#${color
    .slice(0, 3)
    .map((channel) =>
      Math.round(255 * channel)
        .toString(16)
        .padStart(2, '0'),
    )
    .join('')}`;

function inWords({ title, bar, swatches = [], note }: Caption): string {
  const end = (k: number) =>
    `${bar!.ends[k]} (${hexOf(bar!.scale.colorAt(k ? bar!.scale.max : bar!.scale.min))})`;
  const listed = swatches.map(
    ({ label, color, striped }) =>
      `${label} (${color[3] < 0.5 ? 'clear' : hexOf(color)}${striped ? ', striped' : ''})`,
  );
  return [title, bar && `From ${end(0)} to ${end(1)}`, listed.join(', '), `Size ${note}`]
    .filter(Boolean)
    .join('. ');
}

export async function render(
  call: HostCall,
  mesh: MeshInfo,
  options: RenderOptions,
): Promise<Result<'render'>> {
  const { view, from, up = mesh.up, orthographic, focus, background, plane, minWall } = options;
  if (plane !== undefined && view !== 'section')
    throw new EngineError('usage', 'a plane is only for the section view');
  if (minWall !== undefined && view !== 'thickness')
    throw new EngineError('usage', 'a least wall is only for the thickness view');
  const { width, height } = parseSize(`${options.size}`)!;
  const shorter = Math.min(width, height);
  const furnished = options.legend && shorter >= SHORTER_SIDE.leastWithLegend;
  if (options.legend && !furnished)
    call.warn(`A picture under ${SHORTER_SIDE.leastWithLegend} pixels has no room for its legend.`);
  const pixelRatio = Math.max(
    shorter / SHORTER_SIDE.usual,
    Math.min(1, Math.sqrt(shorter / SHORTER_SIDE.small)),
  );

  const scene = await VIEWS[view](call, mesh, { up, plane, minWall });
  outlineHelpers(call, mesh, scene);
  const { caption, ...drawn } = scene;
  const basis = basisOf(
    from === undefined ? usualAngles(scene, up) : anglesOf(parseDirection(`${from}`)!, up),
    up,
  );
  if (scene.section && Math.abs(basis.back[scene.section.axis]) < EDGE_ON)
    throw new EngineError('usage', `from ${from}, the section is seen edge on. Choose another side or plane`);
  const theme = THEMES[background];
  const gridded = furnished && background !== 'transparent';
  caption.note =
    sizeNote(mesh) + (gridded ? `, on a grid of ${formatLength(gridSpacing(mesh.bounds), mesh.unit)}` : '');
  const canvas = new Canvas({ width, height, data: new Uint8Array() });
  const legend = furnished && layOutLegend(canvas, caption, theme, pixelRatio);
  // The mesh stays clear of a tall legend, unless that would take over half of the picture.
  const stage = legend
    ? Math.max(height / 2, Math.min(height, (2 * (height - legend.height)) / (1 + FILL.usual)))
    : height;
  const aim = { ...basis, orthographic, stage, target: focus?.centre ?? centreOf(mesh.bounds) };
  const { data, depths, radius } = await call.run<{ data: Uint8Array; depths: Float32Array; radius: number }>(
    'renderPixels',
    {
      ...{ ...drawn, mesh: mesh.id, width, height, pixelRatio, clay: CLAY, background: theme.background },
      camera: {
        ...aim,
        eyeDistance: EYE_DISTANCE,
        fill: options.fill ?? (furnished ? FILL.usual : FULL),
        radius: focus && FOCUS_ROOM * focus.radius,
      },
      ground: gridded ? groundUnder(mesh.bounds, up, background === 'dark' ? 1 : 0) : null,
    },
  );

  canvas.pixels.data = data;
  drawStrokes(canvas, { ...aim, radius, width }, depths, scene.marks ?? [], pixelRatio);
  if (legend) {
    drawAxes(canvas, basis, pixelRatio);
    legend.draw();
  }
  const image = Object.assign(new PNG(), {
    width,
    height,
    data: bufferOf(data),
  });
  const png = Uint8Array.from(PNG.sync.write(image, { filterType: SUB_FILTER }));
  return { png, width, height, view, from: basis.back, legend: inWords(caption) };
}

// The lines and points of marks, as webview/drawables/marks.ts draws them: solid with a dark rim where they can be
// seen, and faint where the mesh hides them.
import type { Vec3 } from '../../protocol/mesh';
import type { Highlight } from '../../protocol/operations/inspect';
import type { Rgba } from '../../protocol/palette';
import { EYE_DISTANCE } from '../../protocol/viewpoint';
import { type Camera, project, toView } from './camera';
import type { Canvas } from './canvas';

export interface Mark extends Omit<Highlight, 'complete'> {
  color: Rgba;
  /** Of lines, in the panel's pixels. */
  width: number;
}

type Segment = [Vec3, Vec3];

/** The outlines of more triangles would cover their colour. */
const MOST_OUTLINED = 40;
/** Toward the eye, in view space, so that a line comes out in front of the faces beside it. */
const LIFT = 0.02;
/** The z beyond which a point is too near the eye to be drawn. */
const NEAREST = EYE_DISTANCE * (1 - 1 / 30);
const RIM: Rgba = [0.05, 0.06, 0.08, 0.7];
const HIDDEN_OPACITY = 0.35;

/** The part of the segment that is far enough in front of the eye, if any is. */
function clipped([a, b]: Segment): Segment[] {
  const [far, near] = a[2] < b[2] ? [a, b] : [b, a];
  if (near[2] <= NEAREST) return [[a, b]];
  const share = (NEAREST - far[2]) / (near[2] - far[2]);
  return share > 0 ? [[far, far.map((value, k) => value + (near[k] - value) * share) as Vec3]] : [];
}

/** `depths` has the z of the surface at each pixel. */
export function drawStrokes(
  canvas: Canvas,
  camera: Camera,
  depths: Float32Array,
  marks: Mark[],
  pixelRatio: number,
): void {
  /** Each pixel takes the most that any segment covers of it, so that joints are no darker. */
  function pass(segments: Segment[], radius: number, color: Rgba, hidden: boolean): void {
    const covered = new Map<number, number>();
    for (const [a, b] of segments) {
      const [nearA, nearB] = [a, b].map(([, , z]) => (camera.orthographic ? 1 : 1 / (EYE_DISTANCE - z)));
      canvas.trace(project(camera, a), project(camera, b), radius, (index, coverage, along) => {
        const z = a[2] + ((b[2] - a[2]) * along * nearB) / (nearA + (nearB - nearA) * along);
        if (z + LIFT < depths[index] === hidden && coverage > (covered.get(index) ?? 0))
          covered.set(index, coverage);
      });
    }
    for (const [index, coverage] of covered) canvas.blend(index, color, coverage);
  }

  const strokes = marks.flatMap(({ origin, triangles, lines, points, color, width }) => {
    const segmentsOf = (values: Float32Array, every: number, otherEnd: (i: number) => number) => {
      const at = (i: number) => toView(camera, origin.map((start, k) => start + values[3 * i + k]) as Vec3);
      const all = Array.from({ length: values.length / 3 / every }, (_, i): Segment => [
        at(every * i),
        at(otherEnd(every * i)),
      ]);
      return camera.orthographic ? all : all.flatMap(clipped);
    };
    const outlines =
      triangles.length <= 9 * MOST_OUTLINED
        ? segmentsOf(triangles, 1, (i) => (i % 3 === 2 ? i - 2 : i + 1))
        : [];
    const unit = width * pixelRatio;
    return [
      { segments: outlines, radius: unit / 3, color },
      { segments: segmentsOf(lines, 2, (i) => i + 1), radius: unit / 2, color },
      { segments: segmentsOf(points, 1, (i) => i), radius: 1.5 * unit, color },
    ];
  });
  for (const { segments, radius, color } of strokes)
    pass(segments, radius, color.with(3, HIDDEN_OPACITY) as Rgba, true);
  for (const { segments, radius, color } of strokes) {
    if (radius >= pixelRatio / 2 + 0.01) pass(segments, radius + 0.8 * pixelRatio, RIM, false);
    pass(segments, radius, color, false);
  }
}

// The one camera that every pane shares.
import { computed, effect, signal } from '@preact/signals';
import { MathUtils, type Vector3 } from 'three';
import type { Bounds } from '../../extension/protocol/mesh';
import type { Model } from '../model/model';
import { diagonalOf, vector } from '../model/vectors';
import { appearance, upAxis } from '../state/appearance';
import { file, steps } from '../state/document';
import { stored } from '../state/stored';
import { anglesFacing, type Pose, Projection } from './projection';

const HOME = { yaw: MathUtils.degToRad(32), pitch: MathUtils.degToRad(20) };
/** The share of a pane that the mesh takes. A tall one has its tools and legend above and below the mesh. */
const FILL = { usual: 0.76, tall: 0.88 };
const OUTLINE_POINTS = 5000;
const FLIGHT_MILLISECONDS = 280;
const REST_MILLISECONDS = 200;
/** How far the camera may zoom, in mesh diagonals. Past the first, float32 has no digits left. */
const RADIUS_LIMITS = [1e-6, 50];

export const paneSize = signal({ width: 0, height: 0 });
/** A second mesh that shares the picture, and so the frame. */
export const companion = signal<Model | null>(null);
export const sceneBounds = computed<Bounds>(() => {
  const { min, max } = file.value?.mesh.bounds ?? { min: [0, 0, 0], max: [1, 1, 1] };
  const other = companion.value?.info.bounds ?? { min, max };
  return {
    min: vector(min).min(vector(other.min)).toArray(),
    max: vector(max).max(vector(other.max)).toArray(),
  };
});

const pose = stored<Pose | null>('camera', null);
/** Until the user pans or zooms, the mesh stays framed as panes come, go and change size. */
const framed = stored('framed', true);
let flight = 0;

export const projection = computed(
  () =>
    new Projection(pose.value ?? { target: [0, 0, 0], radius: 1, ...HOME }, {
      up: upAxis.value,
      orthographic: appearance.value.orthographic,
      ...paneSize.value,
    }),
);

/** The projection as it was when the camera last came to rest, which is the time to fetch finer data. */
export const restingProjection = signal(projection.peek());
effect(() => {
  const now = projection.value;
  const timer = setTimeout(() => (restingProjection.value = now), REST_MILLISECONDS);
  return () => clearTimeout(timer);
});

/** A box's corners would leave a round mesh small in the picture. */
const outline = computed(() =>
  steps.value
    .at(0)
    ?.model.samplePoints(OUTLINE_POINTS)
    .concat(companion.value?.samplePoints(OUTLINE_POINTS) ?? []),
);

function turnedTo(angles: Partial<Pose>): Projection {
  const { pose: now, lens } = projection.peek();
  return new Projection({ ...now, ...angles }, lens);
}

function fittedFrom(angles: Partial<Pose>): Pose {
  const { width, height } = paneSize.peek();
  const fill = width < 0.7 * height ? FILL.tall : FILL.usual;
  return turnedTo(angles).fitted(sceneBounds.peek(), fill, outline.peek());
}

function jumpTo(next: Pose): void {
  cancelAnimationFrame(flight);
  pose.value = next;
}

function glideTo(to: Pose): void {
  const from = projection.peek().pose;
  if (document.body.classList.contains('vscode-reduce-motion')) return jumpTo(to);
  const turn = MathUtils.euclideanModulo(to.yaw - from.yaw + Math.PI, 2 * Math.PI) - Math.PI;
  const start = performance.now();
  const advance = () => {
    const t = MathUtils.smoothstep(performance.now() - start, 0, FLIGHT_MILLISECONDS);
    if (t === 1) return jumpTo(to);
    jumpTo({
      target: vector(from.target).lerp(vector(to.target), t).toArray(),
      radius: from.radius * (to.radius / from.radius) ** t,
      yaw: from.yaw + turn * t,
      pitch: MathUtils.lerp(from.pitch, to.pitch, t),
    });
    flight = requestAnimationFrame(advance);
  };
  advance();
}

/** Whether any of the box could be on the screen, and larger than a speck. */
function inSight(bounds: Bounds): boolean {
  const { target, radius } = projection.peek().pose;
  const size = diagonalOf(bounds);
  return vector(target).distanceTo(vector(bounds.min)) < 2 * (size + radius) && size > radius / 100;
}

export const camera = {
  /** Call when the panes or the up axis have changed. */
  reframe(): void {
    if (file.peek() && paneSize.peek().width > 0 && (framed.peek() || !pose.peek())) jumpTo(fittedFrom({}));
  },

  /** Call when the file was read. The camera stays where it is, unless that would show nothing. */
  meetMesh(): void {
    if (pose.peek() && inSight(sceneBounds.peek())) return;
    framed.value = true;
    camera.reframe();
  },

  fit(): void {
    framed.value = true;
    glideTo(fittedFrom({}));
  },

  home(): void {
    framed.value = true;
    glideTo(fittedFrom(HOME));
  },

  /** Looks at the mesh from that side. */
  lookFrom(direction: Vector3): void {
    const angles = anglesFacing(direction, upAxis.peek());
    glideTo(framed.peek() ? fittedFrom(angles) : { ...projection.peek().pose, ...angles });
  },

  /** Closes in on a box, with room around it, and from the given side if there is one. */
  flyTo(bounds: Bounds, from?: Vector3): void {
    framed.value = false;
    const to = turnedTo(from ? anglesFacing(from, upAxis.peek()) : {}).fitted(bounds, 0.4);
    const nearest = diagonalOf(sceneBounds.peek()) / 500;
    glideTo({ ...to, radius: diagonalOf(bounds) > 0 ? Math.max(to.radius, nearest) : nearest * 20 });
  },

  centreOn(point: Vector3): void {
    framed.value = false;
    glideTo({ ...projection.peek().focusedOn(point), target: point.toArray() });
  },

  orbit(yaw: number, pitch: number): void {
    const now = projection.peek().pose;
    jumpTo({
      ...now,
      yaw: now.yaw + yaw,
      pitch: MathUtils.clamp(now.pitch + pitch, -Math.PI / 2, Math.PI / 2),
    });
  },

  pan(dx: number, dy: number): void {
    framed.value = false;
    jumpTo(projection.peek().panned(dx, dy));
  },

  /** Toward a pixel of the pane, by default its centre, and toward the surface there if one is given. */
  zoom(factor: number, at?: { x: number; y: number }, surface?: Vector3 | null): void {
    framed.value = false;
    if (surface) jumpTo(projection.peek().focusedOn(surface));
    const now = projection.peek();
    const [least, most] = RADIUS_LIMITS.map(
      (limit) => (limit * (diagonalOf(sceneBounds.peek()) || 1)) / now.pose.radius,
    );
    const { x, y } = at ?? { x: now.lens.width / 2, y: now.lens.height / 2 };
    jumpTo(now.zoomed(MathUtils.clamp(factor, least, most), x, y));
  },
};

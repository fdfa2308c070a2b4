// The one camera that every pane shares. Only the user moves it: a new version of the file never does.
//
// The subject is what the camera last fitted to the pane. The camera is framed from then until the user pans or
// zooms, and meanwhile keeps that same subject fitted as panes come, go and change size.
import { batch, computed, effect, signal, untracked } from '@preact/signals';
import { MathUtils, type Vector3 } from 'three';
import type { Bounds } from '../../extension/protocol/mesh';
import { FILL, type Framing, HOME, type Pose, type Viewpoint } from '../../extension/protocol/viewpoint';
import type { Outline } from '../model/extent';
import { diagonalOf, shiftBetween, vector } from '../model/vectors';
import { appearance, chooseUp, upAxis } from '../state/appearance';
import { file } from '../state/document';
import { described, lineage, preview } from '../state/preview';
import { stored } from '../state/stored';
import { anglesFacing, Projection } from './projection';
import { boxOutline, companion, displaced, linkedBounds, presentSubject, sceneBounds } from './subject';

type Angles = Pick<Pose, 'yaw' | 'pitch'>;

/** The width over the height, below which a pane is tall. */
const TALL_ASPECT = 0.7;
/** The share of a pane that a place takes after a flight. The rest shows where on the mesh it is. */
const PLACE_FILL = 0.4;
/** The least radius after a flight, in mesh diagonals. Any closer, little of the surroundings would show. */
const NEAREST = { box: 1 / 500, point: 1 / 25 };
/** Long enough for the eye to follow, and too short to wait for. */
const FLIGHT_MILLISECONDS = 280;
/** Longer than the gap between two turns of a wheel. */
const REST_MILLISECONDS = 200;
/** How far the camera may zoom, in mesh diagonals. Past the first, float32 has no digits left. */
const RADIUS_LIMITS = [1e-6, 50];
/** In diagonals. A step that moves the mesh's box by less stays inside the margin that FILL leaves. */
const SLIGHT_SHIFT = 0.1;
/** A mesh that has grown this many times has swallowed the eye, or shows as one blank face. */
const OUTGROWN = 8;

export const paneSize = signal({ width: 0, height: 0 });

const pose = stored<Pose | null>('camera', null);
const framed = stored('framed', true);
const framing = stored<Framing | null>('framing', null);
let subject: Outline | null = null;
/** The scene's diagonal when the subject was fitted. */
const framedDiagonal = signal(0);
let flight: { frame: number; to: Pose } | null = null;

export const outgrown = computed(
  () =>
    framed.value &&
    framedDiagonal.value > 0 &&
    diagonalOf(sceneBounds.value) > OUTGROWN * framedDiagonal.value,
);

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

/** Where the camera will be when its flight ends. */
const destination = () => flight?.to ?? projection.peek().pose;

function turnedTo({ yaw, pitch }: Angles): Projection {
  const { pose: now, lens } = projection.peek();
  return new Projection({ ...now, yaw, pitch }, lens);
}

function fitted({ bounds, points }: Outline, angles: Angles): Pose {
  const { width, height } = paneSize.peek();
  return turnedTo(angles).fitted(bounds, width < TALL_ASPECT * height ? FILL.tall : FILL.usual, points);
}

/** Makes `next` the subject, and returns the pose that fits it. With nothing to fit, the camera only turns. */
function frame(next: Outline | null, { yaw, pitch }: Angles = destination()): Pose {
  if (!next) return { ...destination(), yaw, pitch };
  if (next !== subject) framedDiagonal.value = diagonalOf(sceneBounds.peek());
  subject = next;
  framed.value = true;
  framing.value = { bounds: next.bounds, yaw, pitch };
  return fitted(next, { yaw, pitch });
}

function jumpTo(next: Pose): void {
  if (flight) cancelAnimationFrame(flight.frame);
  flight = null;
  pose.value = next;
}

const listeners = new Set<(viewpoint: Viewpoint) => void>();

/** Hears of the user's own moves, and not of refits or of `follow`. Returns the function that stops it. */
export function onViewpointChange(listener: (viewpoint: Viewpoint) => void): () => void {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

function announce(): void {
  for (const listener of listeners) listener(camera.viewpoint());
}

function moveTo(next: Pose): void {
  jumpTo(next);
  announce();
}

function glideTo(to: Pose): void {
  const from = projection.peek().pose;
  if (document.body.classList.contains('vscode-reduce-motion')) return moveTo(to);
  const turn = MathUtils.euclideanModulo(to.yaw - from.yaw + Math.PI, 2 * Math.PI) - Math.PI;
  const start = performance.now();
  const advance = () => {
    const t = MathUtils.smoothstep(performance.now() - start, 0, FLIGHT_MILLISECONDS);
    if (t === 1) return moveTo(to);
    moveTo({
      target: vector(from.target).lerp(vector(to.target), t).toArray(),
      radius: from.radius * (to.radius / from.radius) ** t,
      yaw: from.yaw + turn * t,
      pitch: MathUtils.lerp(from.pitch, to.pitch, t),
    });
    flight = { frame: requestAnimationFrame(advance), to };
  };
  advance();
}

let following = false;

export const camera = {
  viewpoint(): Viewpoint {
    const { pose, lens } = projection.peek();
    return {
      pose,
      framing: framed.peek() ? framing.peek() : null,
      up: lens.up,
      orthographic: lens.orthographic,
    };
  },

  /** Takes over another panel's viewpoint. */
  follow(other: Viewpoint): void {
    following = true;
    batch(() => {
      const { up, orthographic } = camera.viewpoint();
      if (other.up !== up) chooseUp(other.up);
      if (other.orthographic !== orthographic) appearance.set({ orthographic: other.orthographic });
    });
    following = false;
    if (other.framing) frame(boxOutline(other.framing.bounds), other.framing);
    else framed.value = false;
    jumpTo(other.pose);
  },

  fit: () => glideTo(frame(presentSubject())),
  home: () => glideTo(frame(presentSubject(), HOME)),

  /** Looks at the mesh from that side. */
  lookFrom(direction: Vector3): void {
    glideTo(frame(framed.peek() ? subject : null, anglesFacing(direction, upAxis.peek())));
  },

  /** Closes in on a box, with room around it, and from the given side if there is one. */
  flyTo(bounds: Bounds, from?: Vector3): void {
    framed.value = false;
    const to = turnedTo(from ? anglesFacing(from, upAxis.peek()) : destination()).fitted(bounds, PLACE_FILL);
    const diagonal = diagonalOf(sceneBounds.peek()) || 1;
    const radius =
      diagonalOf(bounds) > 0 ? Math.max(to.radius, NEAREST.box * diagonal) : NEAREST.point * diagonal;
    glideTo({ ...to, radius });
  },

  centreOn(point: Vector3): void {
    framed.value = false;
    glideTo({ ...projection.peek().focusedOn(point), target: point.toArray() });
  },

  orbit(yaw: number, pitch: number): void {
    const now = projection.peek().pose;
    moveTo({
      ...now,
      yaw: now.yaw + yaw,
      pitch: MathUtils.clamp(now.pitch + pitch, -Math.PI / 2, Math.PI / 2),
    });
  },

  pan(dx: number, dy: number): void {
    framed.value = false;
    moveTo(projection.peek().panned(dx, dy));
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
    // A new version of the file can leave the camera past a limit, and it must not jump back from there.
    moveTo(now.zoomed(MathUtils.clamp(factor, Math.min(least, 1), Math.max(most, 1)), x, y));
  },
};

/** Fits the subject to the pane as it is now. An orbit since the last fit changes nothing but the angles. */
function keepFramed(): void {
  if (!subject || !framed.peek()) return;
  const { target, radius } = fitted(subject, framing.peek()!);
  jumpTo({ ...destination(), target, radius });
}

/** The first mesh that can be seen. A camera that was stored for another version of it stays where it was. */
function meet(first: Outline): void {
  const last = framing.peek();
  if (last && shiftBetween(last.bounds, first.bounds) > 0) framed.value = false;
  if (framed.peek() || !pose.peek()) frame(first, last ?? destination());
  subject = first;
  keepFramed();
}

/** What the picture shows. Null while a preview is awaited, as after a reload, since its source only stands in. */
function situation() {
  const awaited = preview.value && !preview.value.result && !preview.value.halted;
  if (awaited || !described.value) return null;
  return {
    opened: file.value,
    bounds: described.value.model.info.bounds,
    steps: lineage.value.map(({ key }) => key).join(),
    company: [companion.value, displaced.value, linkedBounds.value].map(Boolean).join(),
    up: upAxis.value,
  };
}

type Situation = NonNullable<ReturnType<typeof situation>>;

/** Fits again when the user has brought in another mesh, gone to a step that lies elsewhere, or changed the up axis. */
function followChoice(before: Situation, now: Situation): void {
  if (!framed.peek() || before.opened !== now.opened) return;
  const moved = shiftBetween(before.bounds, now.bounds) > SLIGHT_SHIFT * diagonalOf(before.bounds);
  if ((moved && before.steps !== now.steps) || before.company !== now.company)
    jumpTo(frame(presentSubject()));
  else if (before.up !== now.up) jumpTo(frame(subject));
}

/** Call once, before the file is read. */
export function startCamera(): void {
  let last: Situation | null = null;
  effect(() => {
    const now = situation();
    const first = subject ? null : presentSubject();
    untracked(() => (first ? meet(first) : last && now && followChoice(last, now)));
    last = now ?? last;
  });
  paneSize.subscribe(keepFramed);
  computed(() => `${upAxis.value} ${appearance.value.orthographic}`).subscribe(() => following || announce());
}

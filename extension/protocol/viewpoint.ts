import type { Bounds, Vec3 } from './mesh';
import type { Axis } from './messages';

/** Where the camera is, in the file's own coordinates. */
export interface Pose {
  /** The centre of the picture and of orbiting. */
  target: Vec3;
  /** Half of what the pane's shorter side spans at the target. */
  radius: number;
  /** Radians about the up axis, and above the horizon. */
  yaw: number;
  pitch: number;
}

/** A box that was fitted to the pane, and the side from which it was seen then. */
export interface Framing extends Pick<Pose, 'yaw' | 'pitch'> {
  bounds: Bounds;
}

/** All that another panel needs in order to show the same picture. */
export interface Viewpoint {
  pose: Pose;
  /** What stays fitted as the pane changes size. Null once the user has panned or zoomed. */
  framing: Framing | null;
  up: Axis;
  orthographic: boolean;
}

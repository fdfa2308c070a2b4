// Where the user has put the section plane. It stays there in space while the mesh changes around it.
import { useLayoutEffect, useMemo } from 'preact/hooks';
import { MathUtils } from 'three';
import type { Bounds } from '../../../extension/protocol/mesh';
import { FRONT_AXIS } from '../../../extension/protocol/viewpoint';
import { diagonalOf, shiftBetween } from '../../model/vectors';
import { showNotice } from '../../state/activity';
import { upAxis } from '../../state/appearance';
import { options } from './options';
import { type PlaneSetting, SectionPlane } from './section-plane';

const MIDDLE = 50;

export interface Placement {
  /** In terms of the present mesh. */
  setting: PlaneSetting;
  plane: SectionPlane;
  change(changes: Partial<PlaneSetting>): void;
  /** To the nearest tenth of a percent within the mesh. */
  moveTo(position: number): void;
}

export function usePlacement(bounds: Bounds): Placement {
  const { turn, tilt, box, position: placed } = options.value;
  const up = upAxis.value;
  const axis = options.value.axis ?? FRONT_AXIS[up];
  const { setting, plane } = useMemo(() => {
    const setting = { axis, turn, tilt, position: placed };
    if (box && shiftBetween(box, bounds) > 0) {
      const { centre } = new SectionPlane(setting, box, up);
      setting.position = new SectionPlane(setting, bounds, up).positionOf(centre);
    }
    return { setting, plane: new SectionPlane(setting, bounds, up) };
  }, [axis, turn, tilt, placed, box, bounds, up]);

  // A mesh that is one point gives the plane no place to keep.
  const ownBox = diagonalOf(bounds) > 0 ? bounds : null;
  const misses = ownBox !== null && Math.abs(Math.round(setting.position) - MIDDLE) > MIDDLE;
  const change = (changes: Partial<PlaneSetting>) =>
    options.set({ position: misses || !ownBox ? MIDDLE : setting.position, box: ownBox, ...changes });

  useLayoutEffect(() => void (box || options.set({ box: ownBox })), [bounds]);
  useLayoutEffect(() => {
    if (!misses) return;
    const action = { label: 'Centre the Plane', run: () => change({ position: MIDDLE }) };
    return showNotice({ severity: 'info', text: 'The section plane misses the mesh.', action });
  }, [misses, bounds]);

  const moveTo = (position: number) =>
    change({ position: Math.round(10 * MathUtils.clamp(position, 0, 100)) / 10 });
  return { setting, plane, change, moveTo };
}

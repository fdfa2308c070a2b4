import { useLayoutEffect } from 'preact/hooks';
import type { Bounds } from '../../../extension/protocol/mesh';
import type { Axis } from '../../../extension/protocol/messages';
import type { Region } from '../../../extension/protocol/operations/display';
import { Segmented } from '../../controls/choices';
import { storedOptions } from '../../state/stored';

export const options = storedOptions('insideOutside', {
  mode: 'section' as 'section' | 'volume',
  /** Null faces the front. */
  axis: null as Axis | null,
  /** Percent of the way through `box`. */
  position: 50,
  /** The mesh's box when the plane was placed. The plane stays there, whatever becomes of the mesh. */
  box: null as Bounds | null,
  turn: 0,
  tilt: 0,
  cut: true,
  field: 'winding' as 'winding' | 'distance',
  /** Distances are to the solid that the mesh makes. */
  toSolid: false,
  /** Between contours of the distance. Null follows the mesh's size. */
  contours: null as number | null,
  resolution: 128,
  hiddenRegions: [] as Region[],
  ghost: false,
});

let switchedByUser = false;

export function ModeSwitch() {
  // Each mode has controls of its own, so the switch is made anew and must take the focus back.
  useLayoutEffect(() => {
    if (switchedByUser) document.querySelector<HTMLElement>('.side [type=radio]:checked')?.focus();
    switchedByUser = false;
  }, []);
  return (
    <Segmented
      wide
      label="Show"
      value={options.value.mode}
      onChange={(mode) => {
        switchedByUser = true;
        options.set({ mode });
      }}
      choices={[
        { value: 'section', label: 'Section', tip: 'A plane through the mesh' },
        { value: 'volume', label: 'Volume', tip: 'Every cell of a grid around the mesh' },
      ]}
    />
  );
}

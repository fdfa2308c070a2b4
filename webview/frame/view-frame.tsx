import type { ComponentChildren } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import type { Legend } from '../../extension/protocol/color-scale';
import { paneSize } from '../scene/camera';
import { clickListeners } from '../scene/navigation';
import { type Pane, type PanePoint, viewport } from '../scene/viewport';
import { appearance } from '../state/appearance';
import { Facts } from './facts';
import { helperLegend, HelperParts, useHelperMarks } from './helper-parts';
import { Legends } from './legend';
import { Parts } from './parts';

export interface ViewFrameProps {
  /** Drawn again whenever the view renders. */
  panes: Pane[];
  legends?: (Legend | false | undefined)[];
  /** Laid over the picture, such as handles and labels. */
  overlay?: ComponentChildren;
  /** A click on the picture that was not a drag. */
  onClick?(point: PanePoint, event: PointerEvent): void;
  /** The view's own sections of the side panel. */
  children?: ComponentChildren;
}

function PaneLabels({ panes }: { panes: Pane[] }) {
  const { width, height } = paneSize.value;
  return (
    <div class={viewport.sideBySide.value ? 'panes across' : 'panes down'}>
      {panes.map(({ label, detail }, index) => (
        <div key={index} class="pane" style={{ width: `${width}px`, height: `${height}px` }}>
          {label && (
            <p class="pane-label floating">
              <strong>{label}</strong> {detail}
            </p>
          )}
        </div>
      ))}
    </div>
  );
}

export function ViewFrame({ panes, legends = [], overlay, onClick, children }: ViewFrameProps) {
  const helpers = [useHelperMarks(panes.at(0)), useHelperMarks(panes.at(1))];
  useLayoutEffect(() => {
    viewport.panes.value = panes.map((pane, index) => ({
      ...pane,
      objects: [...(pane.objects ?? []), helpers[index]],
    }));
  });
  useLayoutEffect(() => () => void (viewport.panes.value = []), []);
  useLayoutEffect(() => {
    if (!onClick) return;
    clickListeners.add(onClick);
    return () => void clickListeners.delete(onClick);
  }, [onClick]);

  return (
    <>
      <div class="overlay">
        <PaneLabels panes={panes} />
        {overlay}
        <Legends
          legends={[...legends, helperLegend(panes)].filter((legend) => !!legend)}
          looks={panes.flatMap(({ surfaces }) => surfaces)}
        />
      </div>
      <aside class="side" aria-label="Controls and facts" hidden={!appearance.value.sidePanel}>
        {children}
        <Facts />
        <Parts />
        <HelperParts />
      </aside>
    </>
  );
}

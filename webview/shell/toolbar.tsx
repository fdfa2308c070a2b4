import { LOOK_IDS, stepOfView, type ViewId } from '../../extension/protocol/views';
import { Icon, IconButton } from '../controls/buttons';
import { useFit } from '../controls/use-fit';
import { VIEWS } from '../panels';
import { activeViewId } from '../state/active-view';
import { appearance } from '../state/appearance';
import { saveResult } from '../state/saving';
import { useShortcuts } from '../state/shortcuts';
import { stored } from '../state/stored';
import { AddStep } from './add-step';
import { chooseView, isUsable, keyOfView, NUMBERED_VIEWS, shownViewId } from './choose-view';
import { helpOpen } from './help';
import { saveScreenshot } from './screenshot';

/** The step that always has a tab. */
const PINNED: ViewId = 'simplify';

/** The last other step keeps a tab too, for going to and fro between it and a look at the mesh. */
const recentStep = stored<ViewId | null>('recentStep', null);
activeViewId.subscribe((id) => {
  if (stepOfView(id) && id !== PINNED) recentStep.value = id;
});

const toggleSidePanel = () => appearance.set({ sidePanel: !appearance.value.sidePanel });

function Tabs() {
  const shown = shownViewId();
  const recent = recentStep.value;
  const ids: ViewId[] = [...LOOK_IDS, PINNED, ...(recent && stepOfView(recent) ? [recent] : [])];

  // Where the titles do not all fit, only the shown view keeps its own. Where even that is too much, none does.
  const row = useFit<HTMLDivElement>(
    ['roomy', 'snug', 'compact', 'tight', 'bare'],
    ({ scrollWidth, clientWidth }) => scrollWidth <= clientWidth,
    [shown, recent],
  );

  const moveByArrow = (event: KeyboardEvent) => {
    const usable = ids.filter(isUsable);
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!by) return;
    const next = usable.at((usable.indexOf(shown) + by) % usable.length)!;
    chooseView(next);
    row.current!.querySelectorAll<HTMLElement>('[role=tab]')[ids.indexOf(next)].focus();
  };

  return (
    <div ref={row} class="tabs">
      <div role="tablist" aria-label="Views" onKeyDown={moveByArrow}>
        {ids.map((id) => {
          const { title, icon, description } = VIEWS[id];
          const tip = isUsable(id) ? description : 'needs faces, and this file has only points';
          return (
            <button
              key={id}
              type="button"
              role="tab"
              class={id === PINNED ? 'first-step' : undefined}
              aria-label={title}
              aria-selected={id === shown}
              aria-disabled={!isUsable(id)}
              tabIndex={id === shown ? 0 : -1}
              data-tip={`${title}: ${tip[0].toLowerCase()}${tip.slice(1).replace(/\.$/, '')}`}
              data-key={keyOfView(id)}
              onClick={() => chooseView(id)}
            >
              {typeof icon === 'string' ? <Icon name={icon} /> : icon}
              <span class="tab-title">{title}</span>
            </button>
          );
        })}
      </div>
      <AddStep />
    </div>
  );
}

export function Toolbar() {
  useShortcuts([
    {
      keys: NUMBERED_VIEWS.map((id) => keyOfView(id)!),
      label: 'Switch views',
      run: (key) => chooseView(NUMBERED_VIEWS[Number(key) - 1]),
    },
    { keys: ['p'], label: 'Show or hide the side panel', run: toggleSidePanel },
    { keys: ['?'], label: 'Show this help', run: () => (helpOpen.value = !helpOpen.value) },
  ]);
  const { sidePanel } = appearance.value;
  return (
    <header class="toolbar">
      <Tabs />
      <IconButton icon="save-as" label="Save Result As…" onClick={saveResult} />
      <IconButton icon="device-camera" label="Save Screenshot…" onClick={saveScreenshot} />
      <IconButton
        icon="question"
        label="Mouse and keys"
        shortcut="?"
        onClick={() => (helpOpen.value = true)}
      />
      <IconButton
        icon={sidePanel ? 'layout-sidebar-right' : 'layout-sidebar-right-off'}
        label={sidePanel ? 'Hide the side panel' : 'Show the side panel'}
        shortcut="P"
        onClick={toggleSidePanel}
      />
    </header>
  );
}

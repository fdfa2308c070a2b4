import { useLayoutEffect, useRef } from 'preact/hooks';
import type { ViewId } from '../../extension/protocol/messages';
import { Icon, IconButton } from '../controls/buttons';
import { VIEWS } from '../panels';
import { activeViewId } from '../state/active-view';
import { appearance } from '../state/appearance';
import { currentStep } from '../state/document';
import { saveResult } from '../state/saving';
import { useShortcuts } from '../state/shortcuts';
import { helpOpen } from './help';
import { sayNeedsFaces } from './needs-faces';
import { saveScreenshot } from './screenshot';

const VIEW_IDS = Object.keys(VIEWS) as ViewId[];

const isUsable = (id: ViewId) => VIEWS[id].worksOnPoints || !currentStep.value?.model.isPointCloud;

/** The chosen view, unless this mesh or this version does not have it. */
export function shownViewId(): ViewId {
  const id = activeViewId.value;
  return id in VIEWS && isUsable(id) ? id : 'shaded';
}

function choose(id: ViewId | undefined): void {
  if (id && isUsable(id)) activeViewId.value = id;
  else if (id) sayNeedsFaces(VIEWS[id].title);
}

const toggleSidePanel = () => appearance.set({ sidePanel: !appearance.value.sidePanel });

function Tabs() {
  const list = useRef<HTMLDivElement>(null);
  const shown = shownViewId();

  // Where the titles do not all fit, only the shown view keeps its own.
  useLayoutEffect(() => {
    const element = list.current!;
    const measure = () => {
      element.classList.remove('compact');
      element.classList.toggle('compact', element.scrollWidth > element.clientWidth);
    };
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    return () => observer.disconnect();
  }, []);

  const moveByArrow = (event: KeyboardEvent) => {
    const usable = VIEW_IDS.filter(isUsable);
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!by) return;
    const next = usable.at((usable.indexOf(shown) + by) % usable.length)!;
    choose(next);
    (list.current!.children[VIEW_IDS.indexOf(next)] as HTMLElement).focus();
  };

  return (
    <div ref={list} class="tabs" role="tablist" aria-label="Views" onKeyDown={moveByArrow}>
      {VIEW_IDS.map((id, index) => {
        const { title, icon, description } = VIEWS[id];
        return (
          <button
            key={id}
            type="button"
            role="tab"
            aria-label={title}
            aria-selected={id === shown}
            aria-disabled={!isUsable(id)}
            tabIndex={id === shown ? 0 : -1}
            data-tip={`${title}: ${isUsable(id) ? description : 'needs faces, and this file has only points'}`}
            data-key={index < 9 ? index + 1 : undefined}
            onClick={() => choose(id)}
          >
            {typeof icon === 'string' ? <Icon name={icon} /> : icon}
            <span class="tab-title">{title}</span>
          </button>
        );
      })}
    </div>
  );
}

export function Toolbar() {
  useShortcuts([
    {
      keys: VIEW_IDS.slice(0, 9).map((_, index) => `${index + 1}`),
      label: 'Switch views',
      run: (key) => choose(VIEW_IDS[Number(key) - 1]),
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

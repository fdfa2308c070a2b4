import { signal } from '@preact/signals';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { STEP_NAMES, type StepName, stepFieldsOf } from '../../extension/protocol/steps';
import { viewOfStep } from '../../extension/protocol/views';
import { Icon } from '../controls/buttons';
import { Menu, type MenuItem } from '../controls/menu';
import { VIEWS } from '../panels';
import { editing } from '../state/kept-steps';
import { useShortcuts } from '../state/shortcuts';
import { chooseView, isUsable, keyOfView } from './choose-view';
import { LOAD_RECIPE } from './recipe-menu';

export const addingStep = signal(false);

/** A step is also found by its options, so that "height" or "unit" leads to Transform. */
function itemOf(name: StepName): MenuItem {
  const id = viewOfStep(name);
  const { title, icon, description } = VIEWS[id];
  const words = stepFieldsOf(name).flatMap((field) => [
    field.label,
    field.description,
    ...('choices' in field ? field.choices : []),
  ]);
  return {
    title,
    icon,
    description: isUsable(id) ? description : 'Needs faces, and this file has only points.',
    keywords: [name, ...words].join(' '),
    shortcut: keyOfView(id),
    disabled: !isUsable(id),
    run() {
      editing.value = null;
      chooseView(id);
    },
  };
}

/** The searchable list of everything that changes the mesh. */
export function AddStep() {
  const button = useRef<HTMLButtonElement>(null);
  // A command can ask for the list before the button is there to hang it from.
  const [anchor, setAnchor] = useState<HTMLElement | null>(null);
  useLayoutEffect(() => setAnchor(button.current), []);
  const open = () => void (addingStep.value = true);
  useShortcuts([{ keys: ['/'], label: 'Add a step', run: open }]);
  return (
    <>
      <button
        ref={button}
        type="button"
        class="add-step"
        aria-label="Add Step"
        aria-haspopup="dialog"
        aria-expanded={addingStep.value}
        data-tip="Repair, transform or otherwise change the mesh"
        data-key="/"
        onClick={open}
      >
        <Icon name="add" />
        <span class="tab-title">Add Step</span>
      </button>
      {addingStep.value && anchor && (
        <Menu
          label="Steps to add"
          search="Search steps"
          anchor={anchor}
          items={[...STEP_NAMES.map(itemOf), { ...LOAD_RECIPE, startsGroup: true }]}
          onClose={() => (addingStep.value = false)}
        />
      )}
    </>
  );
}

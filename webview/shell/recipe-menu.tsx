import { useRef, useState } from 'preact/hooks';
import { Icon } from '../controls/buttons';
import { Menu, type MenuItem } from '../controls/menu';
import { kept, setSteps } from '../state/kept-steps';
import { copyCommandLine, loadRecipe, saveRecipe } from '../state/recipes';

export const LOAD_RECIPE: MenuItem = {
  title: 'Load Recipe…',
  icon: 'folder-opened',
  description: 'Replace the steps with those of a recipe.',
  run: loadRecipe,
};

/** What can be done with the list of steps as a whole. */
export function RecipeMenu() {
  const button = useRef<HTMLButtonElement>(null);
  const [open, setOpen] = useState(false);
  const disabled = kept.value.steps.length === 0;
  const items: MenuItem[] = [
    {
      title: 'Save Recipe…',
      icon: 'save',
      description: 'Write the steps to a file, for other meshes and whole folders.',
      disabled,
      run: saveRecipe,
    },
    LOAD_RECIPE,
    {
      title: 'Copy as Command Line',
      icon: 'terminal',
      description: 'A meshlens command that makes the same result.',
      disabled,
      run: copyCommandLine,
    },
    { title: 'Remove All Steps', icon: 'clear-all', startsGroup: true, disabled, run: () => setSteps([]) },
  ];
  return (
    <>
      <button
        ref={button}
        type="button"
        class="menu-button"
        aria-haspopup="dialog"
        aria-expanded={open}
        onClick={() => setOpen(true)}
      >
        Recipe
        <Icon name="chevron-down" />
      </button>
      {open && <Menu label="Recipe" anchor={button.current!} items={items} onClose={() => setOpen(false)} />}
    </>
  );
}

import type { Axis } from '../../extension/protocol/messages';
import { IconButton } from '../controls/buttons';
import { DRAWINGS } from '../controls/drawings';
import { camera } from '../scene/camera';
import { appearance, chooseUp, upAxis } from '../state/appearance';
import { currentStep } from '../state/document';
import { useShortcuts } from '../state/shortcuts';

const TOGGLES = [
  { option: 'orthographic', key: 'o', label: 'Orthographic' },
  { option: 'wireframe', key: 'w', label: 'Wireframe', needsFaces: true },
  { option: 'flat', key: 's', label: 'Flat shading', needsFaces: true },
  { option: 'grid', key: 'g', label: 'Ground grid' },
] as const;

const NEXT_UP: Record<Axis, Axis> = { y: 'z', z: 'x', x: 'y' };
const ZOOM_A_KEY = 1.25;

const toggle = (option: (typeof TOGGLES)[number]['option']) =>
  appearance.set({ [option]: !appearance.value[option] });
const turnUp = () => chooseUp(NEXT_UP[upAxis.value]);

/** What applies to every view: the camera, and how surfaces are drawn. */
export function Tools() {
  useShortcuts([
    { keys: ['f'], label: 'Fit to the window', run: camera.fit },
    { keys: ['h'], label: 'Reset the camera', run: camera.home },
    {
      keys: ['+', '-', '='],
      label: 'Zoom',
      run: (key) => camera.zoom(key === '-' ? ZOOM_A_KEY : 1 / ZOOM_A_KEY),
    },
    ...TOGGLES.map(({ option, key, label }) => ({ keys: [key], label, run: () => toggle(option) })),
    { keys: ['u'], label: 'Change the up axis', run: turnUp },
  ]);
  const up = upAxis.value.toUpperCase();
  return (
    <div class="tools floating" role="group" aria-label="Camera and drawing">
      <IconButton icon="screen-full" label="Fit to the window" shortcut="F" onClick={camera.fit} />
      <IconButton icon="home" label="Reset the camera" shortcut="H" onClick={camera.home} />
      <IconButton
        icon={<span class="letters">{up}↑</span>}
        label={`Up axis: ${up}`}
        shortcut="U"
        onClick={turnUp}
      />
      <hr />
      {TOGGLES.map((tool) => (
        <IconButton
          key={tool.option}
          icon={DRAWINGS[tool.option]}
          label={tool.label}
          shortcut={tool.key.toUpperCase()}
          pressed={appearance.value[tool.option]}
          disabled={'needsFaces' in tool && currentStep.value?.model.isPointCloud}
          onClick={() => toggle(tool.option)}
        />
      ))}
    </div>
  );
}

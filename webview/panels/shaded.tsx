import { CLAY } from '../../extension/protocol/palette';
import { type Choice, Select } from '../controls/choices';
import { DRAWINGS } from '../controls/drawings';
import { Section } from '../controls/layout';
import { Slider } from '../controls/slider';
import type { View, ViewProps } from '../frame/view';
import { ViewFrame } from '../frame/view-frame';
import { usePaint } from '../layers/use-paint';
import type { Model } from '../model/model';
import { appearance } from '../state/appearance';
import { file } from '../state/document';
import { storedOptions } from '../state/stored';
import { useJob } from '../state/use-job';

const options = storedOptions('shaded', { coloring: 'file' });

const NAMED_ATTRIBUTES = ['normal', 'color', 'uv'];

type Coloring = Choice<string> & { property?: { name: string; component?: number; magnitude?: boolean } };

function coloringsOf({ info, display }: Model): Coloring[] {
  const properties = info.attributes
    .filter(({ name }) => !NAMED_ATTRIBUTES.includes(name))
    .flatMap(({ name, width }): Coloring[] => [
      ...(width === 2 || width === 3
        ? [{ value: `magnitude:${name}`, label: `${name}, magnitude`, property: { name, magnitude: true } }]
        : []),
      ...Array.from({ length: width }, (_, component) => ({
        value: `property:${component}:${name}`,
        label: width > 1 ? `${name}[${component}]` : name,
        property: { name, component },
      })),
    ]);
  const colored = display.colors.length > 0 || display.materials.length > 0;
  return [
    ...(colored ? [{ value: 'file', label: "The file's colours" }] : []),
    { value: 'plain', label: 'Plain' },
    ...properties,
  ];
}

function Shaded({ model }: ViewProps) {
  const colorings = coloringsOf(model);
  const { value, label, property } =
    colorings.find(({ value }) => value === options.value.coloring) ??
    colorings.find(({ property }) => property && property.name === file.value?.colourBy) ??
    colorings[0];
  const map = useJob(
    'Mapping the property',
    model,
    property
      ? async (work) => ({ label, ...(await work.run('attributeLayer', { mesh: model.id, ...property })) })
      : null,
    [value],
  );
  const paint = usePaint(map.value?.layer, { title: map.value?.label });

  return (
    <ViewFrame
      panes={[{ surfaces: [{ model, paint, color: value === 'file' ? undefined : CLAY }] }]}
      legends={[paint?.legend]}
    >
      {(colorings.length > 1 || model.isPointCloud) && (
        <Section title="Appearance">
          {colorings.length > 1 && (
            <Select
              label="Colour"
              value={value}
              choices={colorings}
              onChange={(coloring) => options.set({ coloring })}
            />
          )}
          {model.isPointCloud && (
            <Slider
              label="Point size"
              suffix="×"
              min={0.5}
              max={4}
              step={0.05}
              value={appearance.value.pointSize}
              onChange={(pointSize) => appearance.set({ pointSize })}
            />
          )}
        </Section>
      )}
    </ViewFrame>
  );
}

export const shaded: View = {
  title: 'Shaded',
  icon: DRAWINGS.shaded,
  description: 'the mesh with its colours and textures',
  worksOnPoints: true,
  Component: Shaded,
};

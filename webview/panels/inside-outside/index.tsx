import { DRAWINGS } from '../../controls/drawings';
import type { View, ViewProps } from '../../frame/view';
import { options } from './options';
import { SectionView } from './section';
import { VolumeView } from './volume';

export const insideOutside: View = {
  title: 'Inside/Outside',
  icon: DRAWINGS.section,
  description: 'what the mesh encloses, and where it overlaps, leaks or is inverted',
  Component: (props: ViewProps) =>
    options.value.mode === 'section' ? <SectionView {...props} /> : <VolumeView {...props} />,
};

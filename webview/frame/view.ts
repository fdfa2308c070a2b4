import type { ComponentChildren, FunctionComponent } from 'preact';
import type { Model } from '../model/model';

export interface ViewProps {
  /** The current step of the chain of results. */
  model: Model;
}

/** A tab of the panel. Its component renders one ViewFrame, which says what is drawn and holds its controls. */
export interface View {
  title: string;
  /** A codicon's name, or a drawing. */
  icon: ComponentChildren;
  description: string;
  worksOnPoints?: boolean;
  Component: FunctionComponent<ViewProps>;
}

/** Somewhere that has variables: the paused program, or a notebook's kernel. */
export interface Interpreter {
  /** The same for the same place, also in a later window, so that a variable finds its kept steps again. */
  readonly id: string;
  /** Changes whenever the variables may have. Undefined while there are none to look at. */
  readonly moment: number | undefined;
  /** Throws an input error that says what Python said. */
  evaluate(expression: string): Promise<void>;
}

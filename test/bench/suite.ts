import type { Backend } from '../../extension/protocol/engine';

export interface SuiteOptions {
  backend: Backend;
  /** Whether --only leaves this row in. Without --only, `byDefault`. */
  wanted(name: string, byDefault?: boolean): boolean;
  repeats?: number;
}

/** Prints a table as it goes, and returns the same for the JSON. A wrong answer throws. */
export type Suite = (options: SuiteOptions) => Promise<object[]>;

export const rounded = (value: number) => (value >= 100 ? value.toFixed(0) : value.toPrecision(3));

export const againstTarget = (value: number, target?: number) =>
  target ? `${target} ${value <= target ? 'met' : 'MISSED'}` : '';

/** Prints the titles, and returns what prints a row. */
export function table(...columns: [title: string, width?: number][]) {
  const print = (...cells: string[]) =>
    console.log(
      cells
        .map((cell, i) => (i === 0 ? cell.padEnd(columns[0][1] ?? 0) : cell.padStart(columns[i][1] ?? 0)))
        .join('  '),
    );
  print(...columns.map(([title]) => title));
  return print;
}

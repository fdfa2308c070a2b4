import { type Command, InvalidArgumentError, Option } from 'commander';
import { parseByteSize } from '../engine/byte-size';
import type { ComputeOptions } from '../protocol/engine';
import type { Bounds, Vec3 } from '../protocol/mesh';

export interface CommonOptions extends Pick<ComputeOptions, 'backend' | 'device' | 'memoryLimit'> {
  json?: boolean;
}

export interface OutputOptions extends CommonOptions {
  output: string;
}

/** Stricter than Number(), which reads an empty string as 0. */
const toNumber = (text: string) => (text.trim() === '' ? NaN : Number(text));

/** A parser for a finite number that passes a test, which `expected` puts in words. */
export function numberThat(test: (x: number) => boolean, expected: string): (text: string) => number {
  return (text) => {
    const x = toNumber(text);
    if (!Number.isFinite(x) || !test(x)) throw new InvalidArgumentError(`Expected ${expected}.`);
    return x;
  };
}

export const isPositiveInteger = (n: number): boolean => Number.isSafeInteger(n) && n > 0;

export const positiveInteger = numberThat(isPositiveInteger, 'a whole number above 0');

export const distanceArgument = numberThat((d) => d >= 0, 'a distance of 0 or more');

/** A parser for names that are separated by commas, or given by repeating the option. */
export function listOf<Name extends string>(names: readonly Name[], what: string) {
  return (text: string, earlier: Name[] = []): Name[] => [
    ...earlier,
    ...text.split(',').map((given) => {
      const name = names.find((known) => known === given.trim());
      if (!name)
        throw new InvalidArgumentError(`'${given}' is not ${what}. Choose from ${names.join(', ')}.`);
      return name;
    }),
  ];
}

export function gridSize(text: string): Vec3 {
  const counts = text.split(',');
  if (counts.length !== 1 && counts.length !== 3) throw new InvalidArgumentError('Expected N or NX,NY,NZ.');
  const [x, y = x, z = x] = counts.map(positiveInteger);
  return [x, y, z];
}

/** As in a mesh. */
const largestCoordinate = 1e100;

export function bounds(text: string): Bounds {
  const numbers = text.split(',').map(toNumber);
  if (numbers.length !== 6 || !numbers.every((x) => Math.abs(x) <= largestCoordinate)) {
    throw new InvalidArgumentError('Expected six numbers, X0,Y0,Z0,X1,Y1,Z1.');
  }
  const [min, max] = [numbers.slice(0, 3) as Vec3, numbers.slice(3) as Vec3];
  if (min.some((low, axis) => low >= max[axis])) {
    throw new InvalidArgumentError('Expected X0 < X1, Y0 < Y1 and Z0 < Z1.');
  }
  return { min, max };
}

function byteSize(text: string): number {
  const bytes = parseByteSize(text);
  if (!bytes) throw new InvalidArgumentError('Expected a size such as 64MiB or 2GB.');
  return bytes;
}

export function choice(flags: string, description: string, choices: string[]): Option {
  return new Option(flags, description).choices(choices).default(choices[0]);
}

/** Adds the options that every command takes. */
export function addCommonOptions(command: Command): void {
  const index = numberThat(
    (n) => Number.isSafeInteger(n) && n >= 0,
    'an index that `meshlens devices` lists',
  );
  command
    .optionsGroup('Common options:')
    .option('--json', 'print one JSON object a line')
    .addOption(choice('--backend <name>', 'where to compute', ['auto', 'cuda', 'cpu']))
    .option('--device <index>', 'the GPU to use (default: the one with the most free memory)', index)
    .option('--memory-limit <size>', 'for work done in chunks, such as 64MiB or 2GB', byteSize);
}

// The options that every command takes, and those of every command that writes files.
import { type Command, InvalidArgumentError } from 'commander';
import * as z from 'zod';
import { parseByteSize } from '../engine/byte-size';
import { checkOptions } from '../protocol/table/check';
import { flagOf } from '../protocol/table/fields';
import { choice, count, flag, tessellation, unit } from '../protocol/table/options';
import { addOptions, commaList, givenOptions } from './options';

const options = z.strictObject({
  json: flag().describe('Print one JSON object a line.'),
  assumeUnit: unit().optional().describe('The unit of files whose format has none.'),
  tessellation: tessellation(),
  backend: choice(['auto', 'cuda', 'cpu']).describe('Where to compute.'),
  device: count().optional().describe('The GPU to use. By default, the one with the most free memory.'),
});

export type CommonOptions = z.output<typeof options> & { memoryLimit?: number; require: string[] };

function byteSize(text: string): number {
  const bytes = parseByteSize(text);
  if (!bytes) throw new InvalidArgumentError('Expected a size such as 64MiB or 2GB.');
  return bytes;
}

export const COMMON_GROUP = 'Common options:';

export function addCommonOptions(command: Command): void {
  addOptions(command.optionsGroup(COMMON_GROUP), options)
    .option(
      '--memory-limit <size>',
      'Bound the memory of work done in chunks, such as 64MiB or 2GB.',
      byteSize,
    )
    .option(
      '--require <rule,...>',
      "Exit 1 unless the JSON fields meet these, as in 'components==1'.",
      commaList,
    );
}

export function commonOptionsOf(command: Command): CommonOptions {
  const { memoryLimit, require = [] } = command.opts<Partial<CommonOptions>>();
  return { ...checkOptions({ options }, givenOptions(command, options), flagOf), memoryLimit, require };
}

export interface OutputOptions {
  output: string;
  skipExisting?: boolean;
}

export const INPUTS = 'Meshes, or folders to search for them.';
export const PATTERN = 'For several inputs, put {name} or {path} in it.';

export const addSkipExisting = (command: Command): Command =>
  command.option('--skip-existing', 'Leave the inputs whose output is there.');

export const addOutputOptions = (command: Command, what = 'The mesh to write.'): Command =>
  addSkipExisting(command.requiredOption('-o, --output <file>', `${what} ${PATTERN}`));

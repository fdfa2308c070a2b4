// The manual's page of commands, made from the commands themselves and the table of operations.
import type { Command, Option } from 'commander';
import { format, resolveConfig } from 'prettier';
import type * as z from 'zod';
import { COMMON_GROUP } from '../../extension/cli/common-options';
import { createProgram } from '../../extension/cli/program';
import { OPERATIONS } from '../../extension/protocol/operations';
import type { Operation } from '../../extension/protocol/table/define';
import { resultFieldsOf } from '../../extension/protocol/table/figures';
import { findingFields } from '../../extension/protocol/verdict';

/** The page says these once, and not under each command. */
const SHARED_FLAGS = ['--output', '--skip-existing', '--no-check'];

function table(head: string[], rows: string[][]): string {
  const line = (cells: string[]) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  return rows.length > 0 ? [head, head.map(() => '-'), ...rows].map(line).join('\n') : '';
}

const optionTable = (options: readonly Option[]): string =>
  table(
    ['option', 'does'],
    options.map(({ flags, description }) => [`\`${flags}\``, description]),
  );

function fieldTable(name: string): string {
  const definition = (OPERATIONS as Record<string, Partial<Pick<Operation, 'title'>> & { result: unknown }>)[
    name
  ];
  const result = name === 'inspect' ? findingFields : definition?.title && (definition.result as z.ZodObject);
  const described = result ? resultFieldsOf(result).filter(({ description }) => description) : [];
  return table(
    ['JSON field', 'is'],
    described.map(({ path, description = '' }) => [`\`${path}\``, description]),
  );
}

const isCommon = (option: Option) => option.helpGroupHeading === COMMON_GROUP;
const isShared = (option: Option) => SHARED_FLAGS.includes(option.long ?? '');

function section(command: Command): string[] {
  const output = command.options.some((option) => option.long === '--output' && option.mandatory);
  const usage = command.usage().replace('[options]', '').trim();
  const words = command.registeredArguments.filter((word) => !word.variadic);
  return [
    `## ${command.name()}`,
    `\`${['meshlens', command.name(), usage, output && '-o <out>'].filter(Boolean).join(' ')}\``,
    command.description(),
    ...words.map((word) => `\`<${word.name()}>\`: ${word.description}`),
    optionTable(command.options.filter((option) => !isCommon(option) && !isShared(option))),
    fieldTable(command.name()),
  ];
}

export async function commandsPage(file: string): Promise<string> {
  const { commands } = createProgram();
  const { options } = commands.find((command) => command.name() === 'simplify')!;
  const parts = [
    '<!-- `npm run format` writes this page from the table of operations. -->',
    '# Commands',
    `Each command's options and JSON fields. [The command line](command-line.md) explains what they share. A command
that changes a mesh is also a step of a [recipe](steps.md), where its options are in camel case.`,
    '## Every command',
    optionTable(options.filter(isCommon)),
    'Those that write files take these too; `--no-check` is for the steps that do not mend.',
    optionTable(options.filter(isShared)),
    ...commands.flatMap(section),
  ];
  return format(parts.filter(Boolean).join('\n\n'), { ...(await resolveConfig(file)), filepath: file });
}

// A definition's options as a command's flags. They are read loosely here, and checked by the definition.
import { type Command, Option } from 'commander';
import type { Options } from '../protocol/table/define';
import { expectationOf, type Field, fieldsOf, flagOf } from '../protocol/table/fields';

/** Stricter than Number(), which reads an empty string as 0. */
export const toNumber = (text: string): number => (text.trim() === '' ? NaN : Number(text));

export const numberOrText = (text: string) => (Number.isNaN(toNumber(text)) ? text : toNumber(text));

/** Names that are separated by commas, or given by repeating the option. */
export const commaList = (text: string, earlier: string[] = []): string[] => [
  ...earlier,
  ...text.split(',').map((name) => name.trim()),
];

function placeholderOf(field: Field): string {
  if (field.kind === 'number') return field.whole ? 'n' : 'x';
  if (field.kind === 'text') return field.name;
  return field.kind === 'list' ? 'name,...' : field.kind === 'choice' ? 'name' : field.kind;
}

/** The description, and then what the option takes and its default. */
export function helpOf(field: Field): string {
  const plain = ['flag', 'file', 'length'].includes(field.kind) || expectationOf(field) === 'a number';
  const facts = [
    ...(plain ? [] : [expectationOf(field)]),
    ...(['number', 'string'].includes(typeof field.default) ? [`default: ${field.default}`] : []),
  ];
  return facts.length > 0
    ? `${field.description.replace(/\.$/, '')} (${facts.join('; ')}).`
    : field.description;
}

function optionOf(field: Field): Option {
  const flag = flagOf(field.name);
  if (field.kind === 'flag') return new Option(field.default ? `--no-${flag.slice(2)}` : flag, helpOf(field));
  const option = new Option(`${flag} <${placeholderOf(field)}>`, helpOf(field));
  if (field.kind === 'list') return option.argParser(commaList);
  return field.kind === 'number' || field.kind === 'length' ? option.argParser(numberOrText) : option;
}

export function addOptions(command: Command, options: Options): Command {
  for (const field of fieldsOf({ options })) if (!field.positional) command.addOption(optionOf(field));
  return command;
}

/** Those of `options` that the user wrote. */
export function givenOptions(command: Command, options: Options): Record<string, unknown> {
  const names = Object.keys(options.shape).filter((name) => command.getOptionValueSource(name) === 'cli');
  return Object.fromEntries(names.map((name) => [name, command.getOptionValue(name)]));
}

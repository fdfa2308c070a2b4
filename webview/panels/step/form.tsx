// Controls for a step's options, made from its definition.
import { useMemo } from 'preact/hooks';
import { parseLength } from '../../../extension/protocol/length';
import { stepFieldsOf, type StepName, stepOptionsOf } from '../../../extension/protocol/steps';
import { expectationOf, type Field, sentenceCase, wordsOf } from '../../../extension/protocol/table/fields';
import { Button, IconButton } from '../../controls/buttons';
import { Checkbox, Segmented, Select } from '../../controls/choices';
import { parseNumber } from '../../controls/parse-number';
import { TypedBox } from '../../controls/slider';
import { formatNumber, unitSymbol } from '../../format';
import { host } from '../../host';
import { unit } from '../../state/appearance';
import { draftOf } from '../../state/drafts';
import type { Options } from '../../state/stored';

interface ControlProps<Kind extends Field['kind'] = Field['kind']> {
  field: Field & { kind: Kind };
  /** Undefined where the user has chosen none. */
  value: unknown;
  /** What applies then, if the panel knows better than the definition. */
  fallback?: unknown;
  accepts(value: unknown): boolean;
  onChange(value: unknown): void;
}

/** As many as fit side by side in the panel's width. */
const MOST_SEGMENTS = 3;
/** Enough digits to read back as typed, and too few to show a float's noise. */
const DIGITS = 10;

const textOf = (value: unknown) =>
  typeof value === 'number' ? formatNumber(value, DIGITS) : typeof value === 'string' ? value : '';

/** An empty box leaves the option out. */
export function Quantity({
  field,
  value,
  fallback,
  accepts,
  onChange,
}: ControlProps<'number' | 'length' | 'text'>) {
  const isLength = field.kind === 'length';
  const parse = (typed: string) => {
    const text = typed.trim();
    if (text === '') return undefined;
    const asTyped = field.kind === 'text' || (isLength && parseLength(text)?.unit);
    const read = asTyped ? text : parseNumber(text, isLength ? undefined : 1);
    return read !== null && accepts(read) ? read : null;
  };
  const shown = value ?? fallback ?? field.default;
  return (
    <div class="option" data-tip={`${field.description} Type ${expectationOf(field)}.`}>
      <span class="field-label">{field.label}</span>
      <TypedBox
        label={field.label}
        text={textOf(value)}
        placeholder={textOf(fallback ?? field.default) || '–'}
        suffix={isLength && typeof shown === 'number' ? unitSymbol(unit.value) : undefined}
        parse={parse}
        onChange={onChange}
      />
    </div>
  );
}

/** Symbols stay as they are, since "Mm" is no millimetre. */
const choiceLabel = (choice: string) =>
  /^[xyz]$/.test(choice) || choice.length > 2 ? sentenceCase(wordsOf(choice).replaceAll('-', ' ')) : choice;

function Choice({ field, value, fallback, onChange }: ControlProps<'choice'>) {
  const { label, description, positional } = field;
  const usual = fallback ?? field.default;
  const chosen = value ?? usual;
  // A recipe may spell a choice in another way, such as "millimeter" for "mm".
  const names = [...new Set([...field.choices, ...(typeof chosen === 'string' ? [chosen] : [])])];
  const choices = [
    ...(usual === undefined && !field.required ? [{ value: undefined, label: '–' }] : []),
    ...names.map((name) => ({ value: name as unknown, label: choiceLabel(name) })),
  ];
  const wide = positional && choices.length <= MOST_SEGMENTS;
  const Control = wide ? Segmented : Select;
  return (
    <div class="choice" data-tip={description}>
      <Control wide label={label} value={chosen} choices={choices} onChange={onChange} />
    </div>
  );
}

function List({ field, value, onChange }: ControlProps<'list'>) {
  const chosen = (value ?? field.default ?? []) as string[];
  return (
    <div class="option-list" role="group" aria-label={field.label}>
      <span class="field-label" data-tip={field.description}>
        {field.label}
      </span>
      {field.choices.map((choice) => (
        <Checkbox
          key={choice}
          checked={chosen.includes(choice)}
          onChange={(on) =>
            onChange(field.choices.filter((name) => (name === choice ? on : chosen.includes(name))))
          }
        >
          {choiceLabel(choice)}
        </Checkbox>
      ))}
    </div>
  );
}

function File({ field, value, onChange }: ControlProps<'file'>) {
  const choose = async () => {
    const path = await host.call('chooseStepFile', {
      title: field.description,
      isMesh: field.name === 'other',
    });
    if (path) onChange(path);
  };
  // A recipe may hold the value itself in place of a file.
  const name =
    typeof value === 'string' ? value.split(/[/\\]/).at(-1) : value ? 'From the recipe' : 'Choose…';
  return (
    <div class="option" role="group" aria-label={field.label}>
      <span class="field-label" data-tip={field.description}>
        {field.label}
      </span>
      {value !== undefined && !field.required && (
        <IconButton icon="close" label="Use no file" onClick={() => onChange(undefined)} />
      )}
      <Button onClick={choose} tip={typeof value === 'string' ? value : field.description}>
        <span class="ellipsis">{name}</span>
      </Button>
    </div>
  );
}

function Control({ field, ...props }: ControlProps) {
  switch (field.kind) {
    case 'number':
    case 'length':
    case 'text':
      return <Quantity field={field} {...props} />;
    case 'choice':
      return <Choice field={field} {...props} />;
    case 'list':
      return <List field={field} {...props} />;
    case 'file':
      return <File field={field} {...props} />;
    case 'flag':
      return (
        <Checkbox
          checked={!!(props.value ?? field.default)}
          tip={field.description}
          onChange={(on) => props.onChange(on === !!field.default ? undefined : on)}
        >
          {field.label}
        </Checkbox>
      );
  }
}

interface FormProps {
  operation: StepName;
  /** The options to show, where a view has controls of its own for the others. */
  only?(name: string): boolean;
  /** See ControlProps. */
  fallbacks?: Record<string, unknown>;
}

export function Form({ operation, only = () => true, fallbacks = {} }: FormProps) {
  const draft = draftOf(operation) as Options<Record<string, unknown>>;
  const { options, alternatives = [] } = useMemo(() => stepOptionsOf(operation), [operation]);

  /** Choosing one of a set of alternatives puts the others away. */
  const set = (name: string, value: unknown) => {
    const rivals = alternatives.flatMap(({ of }) => (value !== undefined && of.includes(name) ? of : []));
    draft.set({ ...Object.fromEntries(rivals.map((rival) => [rival, undefined])), [name]: value });
  };
  return stepFieldsOf(operation)
    .filter(({ name }) => only(name))
    .sort((a, b) => Number(b.positional || b.required) - Number(a.positional || a.required))
    .map((field) => (
      <Control
        key={field.name}
        field={field}
        value={draft.value[field.name]}
        fallback={fallbacks[field.name]}
        accepts={(value) => options.shape[field.name].safeParse(value).success}
        onChange={(value) => set(field.name, value)}
      />
    ));
}

// A layer is one USD file. It holds specs, which are its opinions on prims (the nodes of a scene) and their properties.

/** Tuples and arrays of them are flat, and a quaternion starts with its real part. */
export type Numbers = Float32Array | Float64Array | Int32Array;

/** A prim or property, in another file if `asset` is not empty. */
export interface Target {
  asset: string;
  path: string;
}

export type Item = string | Target;

/** Changes to the list that weaker layers give. */
export type ListEdit = Partial<
  Record<'explicit' | 'prepend' | 'append' | 'add' | 'delete' | 'reorder', Item[]>
>;

/** Null blocks the opinions of weaker layers. The map is of chosen variants. */
export type Value = Numbers | string | Item[] | Map<string, string> | { edit: ListEdit } | Samples | null;

/** Of a value that changes with time. */
export interface Samples {
  first: Value | undefined;
  count: number;
}

let specs = 0;

export class Spec {
  readonly id = specs++;
  /** By name. A property's starts with a dot, and a variant's is {set=name}. */
  readonly members = new Map<string, Spec>();
  /** Values are decoded when they are asked for, since most never are. */
  readonly fields = new Map<string, () => Value | undefined>();

  member(name: string): Spec {
    return this.members.get(name) ?? this.members.set(name, new Spec()).get(name)!;
  }

  field(name: string): Value | undefined {
    return this.fields.get(name)?.();
  }
}

export const asNumbers = (value: Value | undefined) => (ArrayBuffer.isView(value) ? value : undefined);
export const asText = (value: Value | undefined) => (typeof value === 'string' ? value : undefined);
export const asTexts = (value: Value | undefined) =>
  Array.isArray(value) ? value.filter((item) => typeof item === 'string') : [];
export const asEdit = (value: Value | undefined) =>
  value && typeof value === 'object' && 'edit' in value ? value.edit : undefined;
export const asSamples = (value: Value | undefined) =>
  value && typeof value === 'object' && 'count' in value ? value : undefined;

/** The list that edits make. They come strongest first, and their items are equal where their keys are. */
export function applyEdits<Entry extends { key: string }>(
  edits: Partial<Record<keyof ListEdit, Entry[]>>[],
): Entry[] {
  return edits.reduceRight<Entry[]>((list, edit) => {
    const { explicit, prepend = [], append = [], add = [], delete: deleted = [] } = edit;
    const without = (entries: Entry[], others: Entry[]) => {
      const keys = new Set(others.map(({ key }) => key));
      return entries.filter(({ key }) => !keys.has(key));
    };
    const kept = without(list, deleted);
    return (
      explicit ?? [
        ...prepend,
        ...without([...kept, ...without(add, kept)], [...prepend, ...append]),
        ...append,
      ]
    );
  }, []);
}

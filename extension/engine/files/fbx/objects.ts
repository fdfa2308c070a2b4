// The objects of an FBX file, with their properties and the connections between them.
import { childOf, type FbxRecord, type Value } from './records';

type Properties = Map<string, Value[]>;

export const propertiesOf = (record: FbxRecord | undefined): Properties =>
  new Map(
    childOf(record, 'Properties70')?.children.map(({ values }) => [String(values[0]), values.slice(4)]),
  );

export class FbxObject {
  /** What is connected to it, in the file's order, with the property that it is connected to. */
  readonly sources: { object: FbxObject; property: string }[] = [];
  private properties?: Properties;

  constructor(
    readonly record: FbxRecord,
    private readonly defaults: Properties = new Map(),
  ) {}

  /** Such as "Model" or "Geometry". */
  get kind(): string {
    return this.record.name;
  }

  /** Such as "Mesh" or "Skin". */
  get subkind(): string {
    return String(this.record.values[2]);
  }

  get name(): string {
    return String(this.record.values[1]).replace(/^\w*::/, '');
  }

  /** The first of these properties that it has. */
  numbers(...names: string[]): number[] | undefined {
    const own = (this.properties ??= propertiesOf(this.record));
    const found = [own, this.defaults].flatMap((properties) => names.map((name) => properties.get(name)));
    return found.find((values) => values?.length)?.map(Number);
  }

  number(...names: string[]): number | undefined {
    return this.numbers(...names)?.[0];
  }

  connected(kind: string): FbxObject[] {
    return this.sources.flatMap(({ object, property }) => (object.kind === kind && !property ? object : []));
  }
}

export function objectsOf(file: FbxRecord): { root: FbxObject; all: FbxObject[] } {
  const templates = new Map(
    childOf(file, 'Definitions')?.children.map((type) => [
      type.values[0],
      propertiesOf(childOf(type, 'PropertyTemplate')),
    ]),
  );
  const objects = new Map<Value, FbxObject>(
    childOf(file, 'Objects')?.children.map((record) => [
      record.values[0],
      new FbxObject(record, templates.get(record.name)),
    ]),
  );
  const root = new FbxObject({ name: 'Model', values: [0, '', ''], children: [] });
  objects.set(0, root);
  for (const { values } of childOf(file, 'Connections')!.children) {
    const [type, source, target, property] = values;
    const object = objects.get(source);
    if (object && type !== 'PO' && type !== 'PP')
      objects.get(target)?.sources.push({ object, property: String(property ?? '') });
  }
  return { root, all: [...objects.values()] };
}

// A node of a composed USD scene.
import { type Composer, listOf, type Opinion, opinionsOf, type Site } from './compose';
import { asNumbers, asSamples, asText, asTexts, type Numbers, type Value } from './layer';

export class Prim {
  private readonly opinions: Opinion[];
  private readonly known = new Map<string, Prim>();

  constructor(
    private readonly composer: Composer,
    private readonly site: Site,
    readonly parent?: Prim,
  ) {
    this.opinions = opinionsOf(site);
  }

  get path(): string {
    return this.site.path;
  }

  get name(): string {
    return this.path.slice(this.path.lastIndexOf('/') + 1);
  }

  get type(): string {
    return asText(this.field('typeName')) ?? '';
  }

  /** The same for instances of one prototype. */
  get key(): string {
    return this.opinions.map(({ spec }) => spec.id).join();
  }

  /** Classes, and prims that are only ever overridden, are not in the scene until something refers to them. */
  get isDefined(): boolean {
    const words = this.opinions.map(({ spec, isInherited }) => {
      const word = spec.field('specifier');
      // Inheriting from a class does not make one.
      return isInherited && word === 'class' ? undefined : word;
    });
    return words.find((word) => word && word !== 'over') === 'def';
  }

  get properties(): string[] {
    return this.members.filter((name) => name[0] === '.').map((name) => name.slice(1));
  }

  /** Whether one of its values changes with time. */
  get isAnimated(): boolean {
    return this.opinions.some(({ spec }) =>
      [...spec.members.values()].some(({ fields }) => fields.has('timeSamples') || fields.has('spline')),
    );
  }

  /** Those that are not switched off. */
  async children(): Promise<Prim[]> {
    const children = [];
    for (const name of this.members) if (!/^[.{]/.test(name)) children.push(await this.child(name));
    return children.filter((child) => asNumbers(child.field('active'))?.[0] !== 0);
  }

  /** Any prim of the scene. One that is not there has no type and no properties. */
  async find(path: string): Promise<Prim> {
    if (this.parent) return this.parent.find(path);
    const names = path.split('/').filter(Boolean);
    return names.reduce(async (prim, name) => (await prim).child(name), Promise.resolve<Prim>(this));
  }

  /** Of the prim, or of one of its properties. */
  field(name: string, property?: string): Value | undefined {
    const opinions = property ? this.opinionsOn(property) : this.opinions;
    return opinions.find(({ spec }) => spec.fields.has(name))?.spec.field(name);
  }

  /** The opinion that gives a property its value. */
  sourceOf(property: string): Opinion | undefined {
    return this.opinionsOn(property).find(
      ({ spec }) => spec.fields.has('timeSamples') || spec.fields.has('default'),
    );
  }

  /** The prim whose primvar counts for this one. An ancestor's does, if it has one value throughout. */
  holderOf(primvar: string): Prim {
    if (this.sourceOf(primvar) || !this.parent) return this;
    const holder = this.parent.holderOf(primvar);
    const isConstant = (holder.field('interpolation', primvar) ?? 'constant') === 'constant';
    return holder.sourceOf(primvar) && isConstant ? holder : this;
  }

  /** The first, where it changes with time. */
  value(property: string): Value | undefined {
    const spec = this.sourceOf(property)?.spec;
    return asSamples(spec?.field('timeSamples'))?.first ?? spec?.field('default');
  }

  numbers(property: string): Numbers | undefined {
    return asNumbers(this.value(property));
  }

  text(property: string): string | undefined {
    return asText(this.value(property));
  }

  targets(property: string, field: 'targetPaths' | 'connectionPaths' = 'targetPaths'): string[] {
    return listOf(this.opinionsOn(property), field).map(({ path, source }) => source.inScene(path));
  }

  /** In the order in which they were first named. */
  private get members(): string[] {
    const names = this.opinions
      .toReversed()
      .flatMap(({ spec }) => [...asTexts(spec.field('primChildren')), ...spec.members.keys()]);
    return [...new Set(names)];
  }

  private opinionsOn(property: string): Opinion[] {
    return this.opinions.flatMap((opinion) => {
      const spec = opinion.spec.members.get(`.${property}`);
      return spec ? { ...opinion, spec } : [];
    });
  }

  private async child(name: string): Promise<Prim> {
    if (!this.known.has(name))
      this.known.set(name, new Prim(this.composer, await this.composer.child(this.site, name), this));
    return this.known.get(name)!;
  }
}

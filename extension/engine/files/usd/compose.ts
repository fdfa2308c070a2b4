// Finds the specs that speak of a prim, and which of them wins.
//
// A site is a path in a stack of layers. Arcs lead from it to other sites: a class that it inherits, a chosen variant,
// a reference. The sites of a prim form a tree, which depth first gives the order of strength. A child prim has the
// children of its parent's sites, and then arcs of its own.
import { quoted } from '../refuse';
import type { SceneBuilder } from '../scenes/builder';
import type { Layer, Stack, UsdFiles } from './files';
import { applyEdits, asEdit, asText, type Item, type Spec, type Target } from './layer';

/** The fields that make arcs, strongest first. */
const ARC_KINDS = ['inheritPaths', 'variantSetNames', 'references', 'payload', 'specializes'];

/** The field's name in the text form, and in the binary one. */
const RELOCATES = ['relocates', 'layerRelocates'];

interface Arc {
  kind: string;
  site: Site;
  /** Paths under the first, as its site writes them, stand for paths under the second. */
  renames: [string, string];
}

const isSpecialized = ({ kind }: Arc) => kind === 'specializes';
const isReference = (kind: string) => kind === 'references' || kind === 'payload';

export interface Site {
  stack: Stack;
  path: string;
  specs: { spec: Spec; layer: Layer }[];
  arcs: Arc[];
  hasChosenVariants?: boolean;
}

export interface Opinion {
  spec: Spec;
  layer: Layer;
  /** Takes a path as the spec writes it to the path in the whole scene. */
  inScene: (path: string) => string;
  isInherited: boolean;
}

export const rootOf = (stack: Stack): Site => ({
  stack,
  path: '',
  specs: stack.map((layer) => ({ layer, spec: layer.root })),
  arcs: [],
});

/** Takes a path as the arc's site writes it to the path at the arc's start. */
const renamed = ({ renames: [from, to] }: Arc, path: string) =>
  `${path}/`.startsWith(`${from}/`) || path.startsWith(`${from}.`) ? to + path.slice(from.length) : path;

/** Strongest first. What is specialized is weaker than all the rest, however deep in the tree that is. */
export function opinionsOf(top: Site): Opinion[] {
  const opinions: Opinion[] = [];
  const roots = [{ site: top, inScene: (path: string) => path }];
  const gather = (site: Site, inScene: Opinion['inScene'], isInherited = false) => {
    opinions.push(...site.specs.map((own) => ({ ...own, inScene, isInherited })));
    // An outer file's class is stronger than the same class in a file that it refers to.
    for (const arc of site.arcs.toSorted((a, b) => Number(isSpecialized(b)) - Number(isSpecialized(a)))) {
      const through = (path: string) => inScene(renamed(arc, path));
      if (isSpecialized(arc)) roots.push({ site: arc.site, inScene: through });
      else gather(arc.site, through, isInherited || arc.kind === 'inheritPaths');
    }
  };
  for (const { site, inScene } of roots) gather(site, inScene);
  return opinions;
}

/** The entries of a list that several specs edit, each with the one that added it. */
export function listOf<Source extends { spec: Spec }>(sources: Source[], field: string) {
  const edits = sources.flatMap((source) => {
    const edit = asEdit(source.spec.field(field));
    const entryOf = (item: Item) => {
      const target: Target = typeof item === 'string' ? { asset: '', path: item } : item;
      return { ...target, source, key: `${target.asset}<${target.path}` };
    };
    return edit
      ? [Object.fromEntries(Object.entries(edit).map(([kind, items]) => [kind, items.map(entryOf)]))]
      : [];
  });
  return applyEdits<Target & { source: Source; key: string }>(edits);
}

const membersOf = ({ specs }: Site, name: string) =>
  specs.flatMap(({ spec, layer }) =>
    spec.members.has(name) ? { spec: spec.members.get(name)!, layer } : [],
  );

const byStrength = (arcs: Arc[]) =>
  arcs.sort((a, b) => ARC_KINDS.indexOf(a.kind) - ARC_KINDS.indexOf(b.kind));

const sitesIn = (site: Site): Site[] => [site, ...site.arcs.flatMap((arc) => sitesIn(arc.site))];

/** The classes that are inherited or specialized by way of an arc, with their paths at its start. */
function classesBehind(arc: Arc): { kind: string; path: string }[] {
  const inner = arc.site.arcs.flatMap(classesBehind);
  if (isReference(arc.kind)) return inner.map(({ kind, path }) => ({ kind, path: renamed(arc, path) }));
  return arc.kind === 'variantSetNames' ? inner : [{ kind: arc.kind, path: arc.site.path }, ...inner];
}

const speaksOf = (stack: Stack, path: string) =>
  stack.some(({ root }) =>
    path
      .split('/')
      .slice(1)
      .reduce<Spec | undefined>((spec, name) => spec?.members.get(name), root),
  );

/** The sites that are being composed, by which one that leads back to itself is known. */
type Trail = Pick<Site, 'stack' | 'path'>[];

const leadsBack = (trail: Trail, stack: Stack, path: string) =>
  trail.some((seen) => seen.stack === stack && `${seen.path}/`.startsWith(`${path}/`));

export class Composer {
  constructor(
    private readonly files: UsdFiles,
    private readonly scene: SceneBuilder,
  ) {}

  async child(parent: Site, name: string, trail: Trail = []): Promise<Site> {
    const top = await this.descend(parent, name, trail);
    await this.overrideClasses(top, trail);
    // A variant is chosen by the strongest opinion in the whole tree, so variants come last.
    for (let site; (site = sitesIn(top).find(({ hasChosenVariants }) => !hasChosenVariants));) {
      site.hasChosenVariants = true;
      let added = 0;
      for (const { path: set } of listOf(site.specs, 'variantSetNames')) {
        const choices = opinionsOf(top).map(({ spec }) => spec.field('variantSelection'));
        const chosen = choices
          .map((choice) => (choice instanceof Map ? choice.get(set) : undefined))
          .find((one) => one !== undefined);
        const variant = await this.withArcs(
          { ...site, specs: membersOf(site, `{${set}=${chosen}}`), arcs: [], hasChosenVariants: false },
          trail,
        );
        if (chosen) this.scene.leaveOut('other variants');
        else this.scene.leaveOut('variants of which none is chosen');
        site.arcs.splice(added++, 0, { kind: 'variantSetNames', site: variant, renames: ['', ''] });
      }
      byStrength(site.arcs);
      if (added > 0) await this.overrideClasses(top, trail);
    }
    return top;
  }

  /** The file that refers to a prim has a say in the classes which that inherits. */
  private async overrideClasses(site: Site, outer: Trail): Promise<void> {
    const trail = [...outer, site];
    for (const { kind, path } of site.arcs.filter((arc) => isReference(arc.kind)).flatMap(classesBehind)) {
      const isThere = site.arcs.some((arc) => arc.kind === kind && arc.site.path === path);
      if (isThere || !speaksOf(site.stack, path) || leadsBack(trail, site.stack, path)) continue;
      this.scene.enter(trail.length);
      site.arcs.push({ kind, site: await this.siteAt(site.stack, path, trail), renames: [path, site.path] });
    }
    for (const arc of byStrength(site.arcs)) await this.overrideClasses(arc.site, trail);
  }

  private async descend(parent: Site, name: string, trail: Trail): Promise<Site> {
    if (parent.specs.some(({ spec }) => RELOCATES.some((field) => spec.fields.has(field))))
      this.scene.leaveOut('relocations of prims');
    const arcs = [];
    for (const arc of parent.arcs) {
      const site = await this.descend(arc.site, name, trail);
      if (site.specs.length + site.arcs.length > 0) arcs.push({ ...arc, site });
    }
    return this.withArcs(
      { stack: parent.stack, path: `${parent.path}/${name}`, specs: membersOf(parent, name), arcs },
      trail,
    );
  }

  private async withArcs(site: Site, outer: Trail): Promise<Site> {
    const trail = [...outer, site];
    const own: Arc[] = [];
    const follow = async (kind: string, stack: Stack, path: string, asset = '') => {
      this.scene.enter(trail.length);
      const isMissing = (cause: string) =>
        void this.files.absences.add(`${quoted(`${asset}<${path}>`)} ${cause}`);
      if (leadsBack(trail, stack, path)) return isMissing('refers to itself');
      const target = await this.siteAt(stack, path, trail);
      // A class need not exist.
      if (opinionsOf(target).length === 0 && isReference(kind)) return isMissing('is no prim');
      own.push({ kind, site: target, renames: [path, site.path] });
    };
    for (const kind of ARC_KINDS.filter((field) => field !== 'variantSetNames')) {
      for (const { asset, path, source } of listOf(site.specs, kind)) {
        const stack = asset ? await this.files.follow(source.layer, asset) : site.stack;
        if (!stack) continue;
        const usual = `/${asText(stack[0].root.field('defaultPrim')) ?? ''}`.replace('//', '/');
        await follow(kind, stack, path || usual, asset);
      }
    }
    return { ...site, arcs: byStrength([...own, ...site.arcs]) };
  }

  /** Its own variants are left for whoever refers to it to choose. */
  private async siteAt(stack: Stack, path: string, trail: Trail): Promise<Site> {
    const names = path.split('/').slice(1);
    let site = rootOf(stack);
    for (const name of names.slice(0, -1)) site = await this.child(site, name, trail);
    return this.descend(site, names.at(-1) ?? '', trail);
  }
}

// Which named parts the user has hidden or isolated.
import { computed, effect } from '@preact/signals';
import type { MeshInfo } from '../../extension/protocol/mesh';
import { boundsOfPart } from '../model/extent';
import type { Model } from '../model/model';
import { findPart, identityOf, type PartIdentity, type PartList } from '../model/part-identity';
import { appearance } from './appearance';
import { currentStep } from './document';
import { stored } from './stored';

/** Isolating shows only the listed parts. Otherwise they are hidden, and a part that is new to the file shows. */
const choice = stored('parts', { isolating: false, listed: [] as PartIdentity[] });

const listOf = ({ info, display }: Model): PartList => ({
  names: info.parts,
  boundsOf: (index) => boundsOfPart(display, index),
});

/** The listed parts that the current step has. */
const found = computed(() => {
  const model = currentStep.value?.model;
  return model ? choice.value.listed.flatMap((part) => findPart(listOf(model), part) ?? []) : [];
});

export const isolating = computed(() => choice.value.isolating);

/** For the current step, or for a mesh that is drawn beside it. */
export function hiddenPartsOf({ parts }: MeshInfo): number[] {
  const own = currentStep.value?.model.info.parts ?? [];
  // A mesh of one part has no list to bring it back from.
  if (own.length < 2 || parts.length < 2) return [];
  const byName = (names: string[]): PartList => ({ names, boundsOf: () => null });
  const listed = new Set(
    parts === own
      ? found.value
      : found.value.flatMap((index) => findPart(byName(parts), identityOf(byName(own), index)) ?? []),
  );
  // Another mesh that lacks the isolated parts stays whole.
  if (listed.size === 0 && parts !== own) return [];
  return [...parts.keys()].filter((index) => listed.has(index) !== isolating.value);
}

function choose(isolating: boolean, indices: number[]): void {
  const list = listOf(currentStep.peek()!.model);
  choice.value = { isolating, listed: indices.map((index) => identityOf(list, index)) };
}

export const showAllParts = () => choose(false, []);
export const isolatePart = (index: number) => choose(true, [index]);

export function showPart(index: number, shown: boolean): void {
  const others = found.peek().filter((other) => other !== index);
  choose(isolating.peek(), shown === isolating.peek() ? [...others, index] : others);
}

// The first release stored indices, which can only be turned into identities once the mesh is there.
effect(() => {
  const { hiddenParts } = appearance.value;
  const model = currentStep.value?.model;
  if (hiddenParts.length === 0 || !model) return;
  const all = [...model.info.parts.keys()];
  const [hidden, shown] = [true, false].map((is) => all.filter((part) => hiddenParts.includes(part) === is));
  if (shown.length === 1 && hidden.length > 0) isolatePart(shown[0]);
  else choose(false, hidden);
  appearance.set({ hiddenParts: [] });
});

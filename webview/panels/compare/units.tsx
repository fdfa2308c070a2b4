// B is converted to A's unit as it is read, so that the picture, the map and the figures are all in that unit.
import { computed } from '@preact/signals';
import type { MeshInfo } from '../../../extension/protocol/mesh';
import { conversionBetween } from '../../../extension/protocol/operations/compare';
import { UNITS } from '../../../extension/protocol/units';
import { Checkbox, Select } from '../../controls/choices';
import { Note } from '../../controls/layout';
import { unitSymbol } from '../../format';
import { vscode } from '../../host/vscode';
import { unit } from '../../state/appearance';
import { assumedUnit } from '../../state/kept-steps';
import { storedOptions } from '../../state/stored';
import type { Work } from '../../state/work';

export const unitOptions = storedOptions('compareUnits', {
  /** For a B whose format has none. Null follows the panel. */
  otherUnit: null as string | null,
  ignoreUnits: false,
});

const UNIT_CHOICES = ['none', ...Object.keys(UNITS)].map((value) => ({ value, label: value }));

const otherUnit = computed(() => unitOptions.value.otherUnit ?? assumedUnit.value ?? 'none');
const conversionOf = (other: MeshInfo) => conversionBetween(other.unit ?? otherUnit.value, unit.value);

/** Changes whenever B would be converted differently. */
export const unitsKey = computed(() => [unit.value, otherUnit.value, unitOptions.value.ignoreUnits].join());

/** The mesh itself, or a converted copy that takes its place. */
export async function inPanelUnit(work: Work, other: MeshInfo): Promise<MeshInfo> {
  const conversion = conversionOf(other);
  if (!conversion || unitOptions.value.ignoreUnits) return other;
  try {
    const params = { mesh: other.id, unit: conversion.to, assumeUnit: conversion.from };
    return (await work.run('transform', params)).mesh;
  } finally {
    vscode.postMessage({ type: 'release', mesh: other.id });
  }
}

/** `other` is B as its file has it. */
export function Units({ other }: { other: MeshInfo }) {
  const { ignoreUnits } = unitOptions.value;
  const conversion = conversionOf(other);
  const [from, to] = [conversion?.from ?? null, unit.value].map((name) => unitSymbol(name));
  return (
    <>
      {unit.value && !other.unit && (
        <Select
          label="B is in"
          value={otherUnit.value}
          choices={UNIT_CHOICES}
          onChange={(otherUnit) => unitOptions.set({ otherUnit })}
        />
      )}
      {!unit.value && other.unit && (
        <Note>
          B is in {unitSymbol(other.unit)}, and A has no unit. Choose one below to have B converted.
        </Note>
      )}
      {conversion && (
        <>
          <Note warning={ignoreUnits}>
            {ignoreUnits
              ? `A is in ${to} and B in ${from}. Their numbers are compared as they stand.`
              : `B was converted from ${from} to ${to}.`}
          </Note>
          <Checkbox checked={ignoreUnits} onChange={(ignoreUnits) => unitOptions.set({ ignoreUnits })}>
            Ignore units
          </Checkbox>
        </>
      )}
    </>
  );
}

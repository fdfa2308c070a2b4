import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';

import { assertRefused } from '../support';
import {
  assertSurvivesDamage,
  bytesOfCase,
  coloursOf,
  namesOf,
  open,
  read,
  scanCase,
  valuesOf,
} from './support';

/** For each file, a digest of each field as laspy reads it. */
const BY_LASPY: Record<string, string> = JSON.parse(bytesOfCase('las.json').toString());

const digest = (values: ArrayLike<number>) =>
  createHash('sha256').update(Float64Array.from(values)).digest('hex').slice(0, 12);

function edited(name: string, edit: (bytes: Buffer) => unknown) {
  const bytes = bytesOfCase(name);
  edit(bytes);
  return read(name, bytes);
}

describe('LAS and LAZ', () => {
  for (const [name, fields] of Object.entries(BY_LASPY)) {
    it(`${name} has each value that laspy reads, to the last bit`, async () => {
      const cloud = await open(scanCase(name));
      const found = namesOf(cloud).map((field) => [
        field,
        digest(field === 'color' ? coloursOf(cloud, 65535) : valuesOf(cloud, field)),
      ]);
      assert.deepEqual(
        Object.fromEntries([...found, ['position', digest(cloud.positions)]]),
        Object.fromEntries(fields.split(' ').map((field) => field.split(':'))),
      );
      assert.equal(cloud.format, name.slice(-3));
      assert.deepEqual(
        cloud.warnings,
        /format-(4|5|9|10)/.test(name) ? ["Left out the points' waveforms."] : [],
      );
    });
  }

  const UNITS: [string, string | null, RegExp][] = [
    ['metres', 'meter', /^$/],
    ['feet', 'foot', /^$/],
    ['metres-keys', null, /^$/],
    ['survey-feet', 'foot', /US survey foot/],
    ['feet-and-metres', null, /heights are out of scale/],
    ['degrees', null, /longitude and latitude/],
    ['degrees-keys', null, /longitude and latitude/],
  ];
  for (const [name, unit, warning] of UNITS) {
    it(`has the unit ${unit} in ${name}`, async () => {
      const cloud = await open(scanCase(`unit-${name}.las`));
      assert.equal(cloud.unit, unit);
      assert.match(cloud.warnings.join(' '), warning);
    });
  }

  it('takes the unit from the GeoTIFF key for it', async () => {
    // laspy writes only the system's number, so its key for the system's name is replaced.
    const key = (...words: number[]) => Buffer.from(Uint16Array.from(words).buffer);
    const inFeet = (bytes: Buffer) => key(3076, 0, 1, 9002).copy(bytes, bytes.indexOf(key(3073, 34737)));
    assert.equal((await edited('unit-metres-keys.las', inFeet)).unit, 'foot');
  });

  it('is known under any name', async () => {
    assert.equal((await read('scan.ply', bytesOfCase('format-1-lazrs.laz'))).format, 'laz');
  });

  it('is called truncated wherever it is cut', async () => {
    for (const name of ['format-3.las', 'format-3-laszip.laz', 'format-7-lazrs.laz']) {
      const bytes = bytesOfCase(name);
      for (let size = 30; size < bytes.length - 4; size += 37)
        await assertRefused(read(name, bytes.subarray(0, size)), /truncated/);
    }
  });

  const FAULTS: [string, (bytes: Buffer) => unknown, RegExp][] = [
    ['format-0.las', (bytes) => bytes.writeUInt32LE(4e9, 107), /^ends after 8 of 4,000,000,000 points/],
    ['format-0.las', (bytes) => bytes.writeUInt32LE(0, 107), /still being written/],
    ['format-0.las', (bytes) => bytes.writeUInt8(11, 104), /point format 11/],
    ['format-0.las', (bytes) => bytes.writeUInt16LE(12, 105), /format 0 needs 20/],
    ['format-0.las', (bytes) => bytes.writeDoubleLE(NaN, 131), /scale or offset/],
    ['format-6.las', (bytes) => bytes.writeBigUInt64LE(2n ** 40n, 247), /past the limit/],
    ['format-1-lazrs.laz', (bytes) => bytes.writeUInt32LE(4e9, 107), /counts 4,000,000,000 points/],
    ['format-1-lazrs.laz', (bytes) => bytes.writeUInt32LE(99, 107), /damaged/],
    ['format-1-lazrs.laz', (bytes) => bytes.fill(7, 800, 810), /points 1 to 100 are damaged/],
    ['format-6-lazrs.laz', (bytes) => bytes.fill(7, 800, 810), /points 1 to 100 are damaged/],
  ];
  for (const [name, edit, message] of FAULTS)
    it(`refuses a damaged ${name}: ${message.source}`, () => assertRefused(edited(name, edit), message));

  it('names a well log, which has the same extension', () =>
    assertRefused(
      read('well.las', '~Version Information\n VERS. 2.0 :\n~A\n1670 123.4 2550\n'),
      /is a well log/,
    ));

  it('gives a cloud or one line, whichever bytes are changed', () =>
    assertSurvivesDamage(['format-5.las', 'extras-3.laz', 'format-10-laszip.laz', 'uneven-chunks.laz']));
});

import assert from 'node:assert/strict';
import { parseNumber } from '../../webview/controls/parse-number';
import { formatNumber } from '../../webview/format';

describe('a number box', () => {
  it('reads numbers as people type them', () => {
    const typed = {
      '12,000': 12000,
      '12 000': 12000,
      '1.5k': 1500,
      '2M': 2e6,
      '0,25': 0.25,
      '0,250': 0.25,
      '1e-3': 0.001,
      '25%': 50,
      '−5°': -5,
    };
    for (const [text, value] of Object.entries(typed)) assert.equal(parseNumber(text, 200), value, text);
  });

  it('takes nothing else for one', () => {
    for (const text of ['', 'k', 'ten', '1,2,3', '5m', 'Infinity', '10%'])
      assert.equal(parseNumber(text), null, text);
  });

  it('reads back what it shows', () => {
    for (const value of [0, -0.00001234, 0.5, 1234, -56308, 2.5e12])
      assert.equal(parseNumber(formatNumber(value)), value);
  });
});

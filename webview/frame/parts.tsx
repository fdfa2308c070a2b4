import { useState } from 'preact/hooks';
import { Button, IconButton } from '../controls/buttons';
import { Checkbox } from '../controls/choices';
import { Note, Section } from '../controls/layout';
import { formatCount } from '../format';
import { currentStep } from '../state/document';
import { hiddenPartsOf, isolatePart, showAllParts, showPart } from '../state/parts';

/** More parts than this cannot be taken in at a glance, so the list gets a filter. */
const FILTER_FROM = 12;
/** More rows would slow down every change in the side panel. */
const MOST_LISTED = 200;
/** In characters. A longer name may not fit its row, and gets a tooltip. */
const LONGEST_UNCUT = 26;

export function Parts() {
  const [filter, setFilter] = useState('');
  const { info } = currentStep.value!.model;
  const { parts } = info;
  if (parts.length < 2) return null;

  const all = parts.map((name, index) => ({ name: name || `Part ${index + 1}`, index }));
  const matching = all.filter(({ name }) => name.toLowerCase().includes(filter.toLowerCase()));
  const hidden = new Set(hiddenPartsOf(info));
  const shownCount = parts.length - hidden.size;

  return (
    <Section
      title="Named parts"
      badge={`${hidden.size > 0 ? `${formatCount(shownCount)} of ` : ''}${formatCount(parts.length)}`}
    >
      {parts.length > FILTER_FROM && (
        <input
          type="search"
          aria-label="Filter parts"
          placeholder="Filter"
          value={filter}
          onInput={(event) => setFilter(event.currentTarget.value)}
        />
      )}
      <ul class="list">
        {matching.slice(0, MOST_LISTED).map(({ name, index }) => {
          const alone = shownCount === 1 && !hidden.has(index);
          return (
            <li key={index}>
              <Checkbox
                checked={!hidden.has(index)}
                tip={name.length > LONGEST_UNCUT ? name : undefined}
                onChange={(shown) => showPart(index, shown)}
              >
                <span class="ellipsis">{name}</span>
              </Checkbox>
              <IconButton
                icon="target"
                label={`Isolate ${name}`}
                pressed={alone}
                onClick={() => (alone ? showAllParts() : isolatePart(index))}
              />
            </li>
          );
        })}
      </ul>
      {matching.length > MOST_LISTED && (
        <Note>{formatCount(matching.length - MOST_LISTED)} more. Type to find them.</Note>
      )}
      {hidden.size > 0 && (
        <>
          <Button onClick={showAllParts}>Show All</Button>
          <Note>Hidden parts are still measured and saved.</Note>
        </>
      )}
    </Section>
  );
}

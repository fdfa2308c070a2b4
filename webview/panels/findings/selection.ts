// The place that the user is looking at, and stepping from one to the next.
import { useLayoutEffect } from 'preact/hooks';
import type { Vec3 } from '../../../extension/protocol/mesh';
import type { FindingKind, Highlight, Place } from '../../../extension/protocol/operations/inspect';
import type { Model } from '../../model/model';
import { centreOf, vector } from '../../model/vectors';
import { camera } from '../../scene/camera';
import { stored } from '../../state/stored';
import { useJob } from '../../state/use-job';

/** Stands for a kind's last place, before their number is known. */
const LAST = -1;
/** Of one place's findings. More would take longer to send than the flight lasts. */
const MOST_DRAWN = 100_000;
/** Of a place's radius. The camera leaves room of its own around what it flies to. */
const FRAMED_SHARE = 0.36;

const selection = stored<{ kind: FindingKind; index: number } | null>('finding', null);
/** The camera follows the user's choice, and stays where it is when the file reloads. */
let flightWanted = false;

export interface Found {
  kind: FindingKind;
  /** The kind's number of places. */
  total: number;
  place: Place;
  highlight: Highlight;
}

export function select(kind: FindingKind, index = 0): void {
  flightWanted = true;
  selection.value = { kind, index };
}

export function showAll(): void {
  selection.value = null;
  camera.home();
}

function flyTo({ bounds, radius, direction }: Place): void {
  const corner = (side: number): Vec3 =>
    centreOf(bounds)
      .addScalar(side * FRAMED_SHARE * radius)
      .toArray();
  camera.flyTo({ min: corner(-1), max: corner(1) }, vector(direction));
}

/** `kinds` are those that the model has, in the order in which to step through them. */
export function useSelection(model: Model, kinds: FindingKind[]) {
  const wanted = selection.value && kinds.includes(selection.value.kind) ? selection.value : null;
  const job = useJob(
    'Finding the place',
    model,
    wanted &&
      (async (work): Promise<Found> => {
        const query = { mesh: model.id, kind: wanted.kind };
        const page = (first: number) => work.run('findings', { ...query, first, count: 1 });
        const { total, places } = await page(Math.max(wanted.index, 0));
        const [place] =
          wanted.index === LAST || places.length === 0 ? (await page(total - 1)).places : places;
        const { highlight } = await work.run('highlight', {
          ...query,
          place: place.index,
          limit: MOST_DRAWN,
        });
        return { kind: wanted.kind, total, place, highlight };
      }),
    [wanted],
  );
  useLayoutEffect(() => {
    if (!job.current || !flightWanted) return;
    flightWanted = false;
    flyTo(job.value!.place);
  }, [job.value, job.current]);

  const found = job.value?.kind === wanted?.kind ? job.value : undefined;
  const index =
    found && wanted && wanted.index !== LAST ? Math.min(wanted.index, found.total - 1) : undefined;
  const at = index ?? found?.place.index ?? 0;

  /** Past a kind's last place comes the next kind's first. */
  function step(by: 1 | -1): void {
    if (kinds.length === 0 || (wanted && !found)) return;
    if (found && at + by >= 0 && at + by < found.total) return select(found.kind, at + by);
    const next = found ? kinds.indexOf(found.kind) + by : Math.min(by, 0);
    select(kinds.at(next % kinds.length)!, by > 0 ? 0 : LAST);
  }

  return { kind: wanted?.kind, index: at, found, drawn: job.value, step };
}

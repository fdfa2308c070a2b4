import type { Verdict } from '../../extension/protocol/verdict';
import { Icon } from './buttons';

const ICONS = { sound: 'pass', minor: 'info', unsound: 'warning', empty: 'circle-large', unread: 'error' };

export type Level = Verdict['level'] | 'unread';

/** Without a level, the verdict is still to come. */
export function VerdictIcon({ level }: { level: Level | undefined }) {
  return <Icon name={level ? ICONS[level] : 'ellipsis'} />;
}

// The engine's process, with the tests' instruments.
import { serve } from '../../extension/engine/serve';
import { instruments } from './instruments';

serve({ moreOperations: instruments });

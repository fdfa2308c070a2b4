// The entry point of the engine's process.
import { serve } from './serve';

serve();

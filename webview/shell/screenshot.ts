import { viewport } from '../scene/viewport';
import { save } from '../state/saving';

export const saveScreenshot = () =>
  save(async (work) => work.call('saveScreenshot', { png: await viewport.screenshot() }));

// Runs in the page's own world before its scripts do. It observes, and holds WebSocket messages.
import { watchInput } from './background';
import { watchSteps } from './causes';
import { watchListeners } from './listeners';
import { watchRequests } from './requests';
import { holdSocketMessages } from './sockets';
import { watchTimers } from './timers';

watchSteps();
watchListeners();
watchTimers();
watchRequests();
watchInput();
holdSocketMessages();

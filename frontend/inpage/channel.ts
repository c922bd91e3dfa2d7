// The hook runs in the page's own world and the agent in an isolated one. They share only the DOM,
// so they talk by synchronous events. The page can imitate these, and so mislead only about itself.

/** Sent to an element. The hook replies if it knows of listeners or a closed shadow root. */
export const PROBE = 'duscode:probe';
/** Sent to the window. The hook replies with every closed shadow root. */
export const ROOTS = 'duscode:roots';
/** What the page starts from here on is the work of a new step. */
export const BEGIN = 'duscode:begin';
/** The hook cancels this event while the step's work is unfinished. */
export const BUSY = 'duscode:busy';
/** The hook sends this when the step's last piece of work has finished. */
export const IDLE = 'duscode:idle';
/** The hook's reply: a UIEvent whose detail is Listens, or a SubmitEvent from inside a closed root. */
export const REPLY = 'duscode:reply';

/** The hook reports a request that no input caused. The detail is "METHOD URL". */
export const BACKGROUND_REQUEST = 'duscode:background-request';
/** Sent to the window. The hook holds outgoing WebSocket messages from then on. */
export const WATCH_SOCKETS = 'duscode:watch-sockets';
/** The hook reports a held WebSocket message. The detail is JSON with its id, url and text. */
export const SOCKET_MESSAGE = 'duscode:socket-message';
/** The answer to SOCKET_MESSAGE. The detail is JSON with its id and whether it is allowed. */
export const SOCKET_DECISION = 'duscode:socket-decision';

/** What an element listens for, as bits. */
export const Listens = { click: 1, press: 2, drop: 4, hover: 8 } as const;

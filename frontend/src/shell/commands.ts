import { Export } from '$wails/go/core/Agent';
import { CreateFile } from '$wails/go/core/Projects';
import { SaveText } from '$wails/go/desktop/Desktop';
import { modes } from '$src/composer/modes';
import { app } from '$src/state/app.svelte';
import type { Conversation } from '$src/state/conversation.svelte';
import { layout, showPanel } from '$src/state/layout.svelte';

/** One list serves the palette, the slash commands, the session's menu and the shortcuts. */
export interface Command {
  /** What follows the slash. */
  name: string;
  label: string;
  /** With Ctrl, or on a Mac with Command. */
  key?: string;
  /** It needs a session that has a message. */
  ofSession?: boolean;
  run: (conversation: Conversation) => unknown;
}

function rewindLast(conversation: Conversation, filesOnly: boolean): void {
  const event = conversation.messageBefore(Infinity);
  if (event) conversation.rewinding = { event, filesOnly };
}

function exportMarkdown({ id, title, task }: Conversation): Promise<boolean> {
  const name = title.replace(/[^\p{L}\p{N}]+/gu, ' ').trim() || 'Session';
  return task.run(async () => SaveText(`${name}.md`, await Export(id)));
}

export const commands: Command[] = [
  { name: 'new', label: 'New session', key: 'n', run: () => app.newSession() },
  {
    name: 'search',
    label: 'Search sessions and commands',
    key: 'k',
    run: () => (app.searching = true),
  },
  { name: 'open', label: 'Open folder', key: 'o', run: () => (app.choosingFolder = true) },
  {
    name: 'no-project',
    label: 'New session with no project',
    run: () => app.task.run(() => app.openScratch()),
  },
  {
    name: 'project-file',
    label: 'Create a file that opens this project',
    run: ({ project, task }) => task.run(() => CreateFile(project)),
  },
  {
    name: 'rename',
    label: 'Rename',
    ofSession: true,
    run: (conversation) => (conversation.renaming = true),
  },
  { name: 'fork', label: 'Fork', ofSession: true, run: (conversation) => app.fork(conversation) },
  {
    name: 'compact',
    label: 'Summarise to make room',
    ofSession: true,
    run: (conversation) => conversation.compact(),
  },
  {
    name: 'undo',
    label: 'Undo the last turn’s files',
    ofSession: true,
    run: (conversation) => rewindLast(conversation, true),
  },
  {
    name: 'rewind',
    label: 'Rewind the last turn',
    ofSession: true,
    run: (conversation) => rewindLast(conversation, false),
  },
  { name: 'export', label: 'Export as Markdown', ofSession: true, run: exportMarkdown },
  { name: 'changes', label: 'Show changes', key: 'd', run: () => showPanel('Changes') },
  { name: 'history', label: 'Undo history', run: () => (app.showingHistory = true) },
  { name: 'browser', label: 'Show the browser', run: () => showPanel('Browser') },
  ...modes.map(({ value, label }) => ({
    name: value,
    label: `Switch to ${label} mode`,
    run: (conversation: Conversation) => conversation.configure({ mode: value }),
  })),
  {
    name: 'sidebar',
    label: 'Show or hide the sidebar',
    key: 'b',
    run: () => (layout.sidebarOpen = !layout.sidebarOpen),
  },
  {
    name: 'panel',
    label: 'Show or hide the panel',
    key: 'j',
    run: () => (layout.panelOpen = !layout.panelOpen),
  },
  { name: 'settings', label: 'Settings', key: ',', run: () => (app.settingsPage = 'Models') },
  { name: 'apps', label: 'Apps & connectors', run: () => (app.settingsPage = 'Apps & connectors') },
  { name: 'usage', label: 'Usage and spending caps', run: () => (app.settingsPage = 'Usage') },
];

export function commandsFor(conversation: Conversation): Command[] {
  return commands.filter(({ ofSession }) => !ofSession || !conversation.unsent);
}

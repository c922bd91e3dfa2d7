import { Delete, Fork, MessageAt } from '$wails/go/core/Agent';
import * as Projects from '$wails/go/core/Projects';
import { LaunchFolder } from '$wails/go/desktop/Desktop';
import type { core, session } from '$wails/go/models';
import { EventsOn } from '$wails/runtime/runtime';
import { Task } from '$src/ui/task.svelte';
import { Conversation } from './conversation.svelte';
import { projects } from './projects.svelte';
import { settings } from './settings.svelte';

/** Says that something changed, and not what. */
export interface Notice {
  topic: 'session' | 'sessions' | 'settings' | 'browser' | 'services';
  session?: string;
}

/** What the window shows. */
class App {
  started = $state(false);
  conversation = $state.raw<Conversation>();
  settingsPage = $state<string>();
  choosingFolder = $state(false);
  locatingProject = $state(false);
  showingHistory = $state(false);
  searching = $state(false);
  quitting = $state(false);
  /** Work that belongs to no one view. Its error is a banner. */
  readonly task = new Task();

  // Each is kept, with its unsent message, for as long as the window is open.
  readonly #conversations: Conversation[] = [];

  get project(): core.Project | undefined {
    return this.conversation && projects.find(this.conversation.project);
  }

  start(): void {
    EventsOn('notice', (notice: Notice) => this.#noticed(notice));
    void this.load();
  }

  /** Reads the settings and, if no project is open, opens the named or the latest one. */
  async load(): Promise<void> {
    this.#inBackground(settings.pullSlow());
    await this.task.run(async () => {
      const [folder] = await Promise.all([LaunchFolder(), this.#pullSettings()]);
      if (this.conversation) return;
      const latest = projects.recent.find(({ missing }) => !missing);
      if (folder) await this.openFolder(folder, false);
      else if (latest) this.show(latest.path);
    });
    this.started = true;
  }

  /** Catches up with other programs, which send no notices. */
  refresh(): void {
    if (!this.started) return;
    this.#noticed({ topic: 'settings' });
    this.#noticed({ topic: 'sessions' });
    void this.conversation?.pull();
  }

  async openFolder(path: string, untrusted: boolean): Promise<void> {
    const project = await Projects.Open(path, untrusted);
    await projects.pull();
    this.choosingFolder = false;
    this.show(project.path);
  }

  /** Gives a project whose folder is gone its new path, and goes on in the same session. */
  async locateProject(conversation: Conversation, path: string): Promise<void> {
    const project = await Projects.Locate(conversation.project, path);
    await projects.pull();
    projects.sessions.delete(conversation.project);
    this.locatingProject = false;
    this.show(project.path, conversation.id);
  }

  /** Shows a session, or with no id a new one. */
  show(project: string, id = ''): void {
    let conversation = this.#conversations.find(
      (other) => other.project === project && (id ? other.id === id : other.unsent),
    );
    if (!conversation) this.#conversations.push((conversation = new Conversation(project, id)));
    this.conversation = conversation;
    projects.finished.delete(id);
    void conversation.pull();
    void conversation.browsing.pull();
    this.#inBackground(projects.unfold(project));
  }

  newSession(): void {
    if (this.conversation) this.show(this.conversation.project);
  }

  async openScratch(): Promise<void> {
    await this.openFolder((await Projects.OpenScratch()).path, false);
  }

  /** Goes on in a copy of a session: from before a message, which is then ready to send, or from its end. */
  async fork(from: Conversation, before?: session.Event): Promise<void> {
    await from.task.run(async () => {
      const earlier = before && (await MessageAt(from.id, before.seq));
      this.show(from.project, await Fork(from.id, before?.seq ?? 0));
      if (earlier) this.conversation?.message.restore(earlier);
    });
  }

  async delete(conversation: Conversation): Promise<void> {
    await Delete(conversation.id);
    this.#conversations.splice(this.#conversations.indexOf(conversation), 1);
    this.show(conversation.project);
  }

  async forget(project: string): Promise<void> {
    if (projects.busy.some((session) => session.project === project))
      throw new Error('Dus is working in that project. Stop it first.');
    await Projects.Forget(project);
    await projects.pull();
    projects.sessions.delete(project);
    if (this.conversation?.project !== project) return;
    if (projects.recent[0]) this.show(projects.recent[0].path);
    else this.conversation = undefined;
  }

  async #pullSettings(): Promise<void> {
    const [, recent] = await Promise.allSettled([settings.pull(), projects.pull()]);
    // A broken settings file has a banner of its own.
    if (recent.status === 'rejected' && !settings.overview?.problem) throw recent.reason;
  }

  #noticed({ topic, session }: Notice): void {
    if (topic === 'session' && session === this.conversation?.id) void this.conversation?.pull();
    if (topic === 'browser' && session === this.conversation?.id)
      void this.conversation?.browsing.pull();
    if (topic === 'sessions')
      this.#inBackground(
        projects.pullSessions().then(() => projects.finished.delete(this.conversation?.id ?? '')),
      );
    if (topic === 'settings') this.#inBackground(this.#pullSettings().then(settings.pullSlow));
  }

  // Unlike a task that the user began, this leaves an earlier error on show.
  #inBackground(work: Promise<unknown>): void {
    work.catch((failure) => this.task.fail(failure));
  }
}

export const app = new App();

import { SvelteSet } from 'svelte/reactivity';
import * as Agent from '$wails/go/core/Agent';
import type { core, policy, session } from '$wails/go/models';
import { Browsing } from '$src/browser/browsing.svelte';
import { emptyTranscript, extend } from '$src/chat/transcript';
import { Message } from '$src/composer/message.svelte';
import { Task } from '$src/ui/task.svelte';
import { CommitDraft } from './commitDraft.svelte';
import { settings } from './settings.svelte';
import { singleFlight } from './singleFlight';

/** A message that the user wants to go back to. */
export interface Rewinding {
  event: session.Event;
  edit?: boolean;
  filesOnly?: boolean;
}

/** What the user has ticked and typed on a card so far. */
export class CardDraft {
  readonly unticked = new SvelteSet<number>();
  readonly typed = $state<Record<string, unknown>>({});
}

/** One session as the window holds it. It has no id until its first message. */
export class Conversation {
  id = $state('');
  transcript = $state.raw(emptyTranscript);
  /** How the session stood at the last pull. */
  update = $state.raw<core.Update>();

  rewinding = $state.raw<Rewinding>();
  renaming = $state(false);
  readonly project: string;
  readonly commitDraft = new CommitDraft();
  readonly message = new Message();
  readonly browsing: Browsing = new Browsing(this);
  readonly expanded = new SvelteSet<number>();
  readonly loading = new Task();
  /** Whatever the user last asked for. */
  readonly task = new Task();

  #choices = $state<core.Choices>({});
  #card = { id: '', draft: new CardDraft() };

  constructor(project: string, id = '') {
    this.project = project;
    this.id = id;
  }

  get title(): string {
    return this.update?.session.title ?? '';
  }

  /** Whether it is known to hold no message yet. */
  get unsent(): boolean {
    return !this.id || this.update?.session.title === '';
  }

  get model(): string {
    return this.update?.state.model ?? this.#choices.model ?? settings.defaultModel;
  }

  get mode(): string {
    return this.update?.state.mode ?? this.#choices.mode ?? settings.preferences.mode ?? 'auto';
  }

  /** Where it works: its worktree, or else its project. */
  get folder(): string {
    return this.update?.state.worktree || this.project;
  }

  get worktree(): boolean {
    return this.update ? !!this.update.state.worktree : !!this.#choices.worktree;
  }

  get activity(): core.SessionEntry['activity'] {
    return this.update?.session.activity ?? 'idle';
  }

  get working(): boolean {
    return this.activity !== 'idle';
  }

  get workingHere(): boolean {
    return this.working && this.activity !== 'elsewhere';
  }

  /** It outlasts a visit to another session. */
  draftOf(approval: string): CardDraft {
    if (this.#card.id !== approval) this.#card = { id: approval, draft: new CardDraft() };
    return this.#card.draft;
  }

  /** The card that this window can answer. */
  get approval(): session.Event | undefined {
    const { approval } = this.transcript;
    return approval?.id === this.update?.waiting ? approval : undefined;
  }

  readonly pull = singleFlight(() =>
    this.loading.run(async () => {
      if (!this.id) return;
      let before = this.update ? this.transcript : emptyTranscript;
      if (!this.update) await this.#showEnd();
      let update = await Agent.Updates(this.id, before.lastSeq);
      if (before.lastSeq > 0 && update.events.some(({ back }) => back)) {
        [before, update] = [emptyTranscript, await Agent.Updates(this.id, 0)];
      }
      if (before === emptyTranscript) this.expanded.clear();
      this.transcript = extend(before, update.events);
      this.update = update;
    }),
  );

  /** A long session's end is shown while the rest loads. */
  async #showEnd(): Promise<void> {
    const events = await Agent.EndOfLong(this.id);
    this.transcript = extend(emptyTranscript, events);
    // Drawing it takes a few frames, which the rest would hold up.
    if (events.length > 0) await new Promise((resolve) => setTimeout(resolve, 50));
  }

  /** Returns the session's id, and creates the session if it has none. */
  async start(): Promise<string> {
    if (!this.id) await this.#create();
    return this.id;
  }

  readonly #create = singleFlight(async () => {
    this.id ||= await Agent.Start(this.project, { ...this.#choices, model: this.model });
    void this.pull();
  });

  send(): Promise<void> {
    return this.#request(() =>
      this.message.send(async (message) => {
        await Agent.Send(await this.start(), message);
      }),
    );
  }

  /** Sends a remark on one line of a file, and leaves what the user is writing alone. */
  async comment(remark: string, line: { name: string; text: string }): Promise<void> {
    await Agent.Send(this.id, { text: remark, quoted: `${line.name}\n${line.text}` });
    await this.pull();
  }

  messageBefore(seq: number): session.Event | undefined {
    return this.transcript.rows.findLast(({ event }) => event.type === 'user' && event.seq < seq)
      ?.event;
  }

  rewind(how: core.Rewinding): Promise<void> {
    return this.#request(() => Agent.Rewind(this.id, how));
  }

  compact(): Promise<void> {
    return this.#request(() => Agent.Compact(this.id));
  }

  resume(): Promise<void> {
    return this.#request(() => Agent.Continue(this.id));
  }

  stop(): Promise<void> {
    return this.#request(() => Agent.Stop(this.id));
  }

  answer(approval: string, answer: policy.Answer): Promise<void> {
    return this.#request(() => Agent.Answer(this.id, approval, answer));
  }

  async configure(choices: core.Choices): Promise<void> {
    if (this.id) await this.#request(() => Agent.Configure(this.id, choices));
    else Object.assign(this.#choices, choices);
  }

  toggle(row: number): void {
    if (!this.expanded.delete(row)) this.expanded.add(row);
  }

  async #request(work: () => Promise<unknown>): Promise<void> {
    await this.task.run(work);
    await this.pull();
  }
}

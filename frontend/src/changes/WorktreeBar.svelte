<!-- @component The three ways to end a worktree session. -->
<script lang="ts">
  import GitBranch from '@lucide/svelte/icons/git-branch';
  import * as Worktrees from '$wails/go/core/Worktrees';
  import type { changeset } from '$wails/go/models';
  import type { Conversation } from '$src/state/conversation.svelte';
  import Diff from '$src/text/Diff.svelte';
  import Button from '$src/ui/Button.svelte';
  import Callout from '$src/ui/Callout.svelte';
  import Form from '$src/ui/Form.svelte';
  import Modal from '$src/ui/Modal.svelte';
  import TextArea from '$src/ui/TextArea.svelte';
  import TextField from '$src/ui/TextField.svelte';

  interface Props {
    conversation: Conversation;
    status: changeset.WorktreeStatus;
    onchange: () => Promise<void>;
  }

  let { conversation, status, onchange }: Props = $props();

  const maxCommits = 12;
  let dialog = $state<'merge' | 'pull-request' | 'discard'>();
  let title = $state('');
  let body = $state('');

  const hasNothingToSend = $derived(conversation.working || status.commits.length === 0);
  const sendHint = $derived(status.commits.length === 0 ? 'Commit a change first' : undefined);
  const closeDialog = (): void => (dialog = undefined);

  async function runAndClose(action: Promise<void>): Promise<void> {
    try {
      await action;
      closeDialog();
    } finally {
      await Promise.all([conversation.pull(), onchange()]);
    }
  }

  async function openPullRequestDialog(): Promise<void> {
    title ||= status.commits.length === 1 ? (status.commits[0] ?? '') : conversation.title;
    body ||= await Worktrees.GetPullRequestTemplate(conversation.id);
    dialog = 'pull-request';
  }
</script>

{#snippet commits()}
  <ul class="box list" aria-label="Commits">
    {#each status.commits.slice(0, maxCommits) as subject, index (index)}
      <li class="truncate">{subject}</li>
    {/each}
    {#if status.commits.length > maxCommits}
      <li class="hint">and {status.commits.length - maxCommits} more</li>
    {/if}
  </ul>
  {#if status.uncommittedCount}
    <Callout tone="warn" title="Uncommitted changes stay in the worktree">
      Files that have them: {status.uncommittedCount}. Commit them first to include them.
    </Callout>
  {/if}
{/snippet}

<div class="row worktree" role="group" aria-label="Worktree">
  <span class="row grow faint branch">
    <GitBranch aria-hidden="true" /><span class="truncate">{status.branch}</span>
  </span>
  <Button disabled={hasNothingToSend} title={sendHint} onclick={() => (dialog = 'merge')}>
    Merge…
  </Button>
  <Button
    disabled={hasNothingToSend}
    title={sendHint}
    onclick={() => conversation.task.run(openPullRequestDialog)}
  >
    Pull request…
  </Button>
  <Button look="quiet" disabled={conversation.working} onclick={() => (dialog = 'discard')}>
    Discard…
  </Button>
</div>

{#if dialog === 'merge'}
  <Modal title="Merge into {status.target || 'your checkout'}" onclose={closeDialog}>
    <Form action="Merge" submit={() => runAndClose(Worktrees.Merge(conversation.id, status))}>
      {@render commits()}
      {#if status.protectedDiff}
        <Callout tone="warn" title="It changes files that can make code run later">
          Merging approves these changes.
        </Callout>
        <div class="box"><Diff text={status.protectedDiff} /></div>
      {/if}
      <p class="hint">No git hook runs. The undo history can take the merge back.</p>
    </Form>
  </Modal>
{:else if dialog === 'pull-request'}
  <Modal title="Open a pull request" onclose={closeDialog}>
    <Form
      action="Continue"
      submit={() => runAndClose(Worktrees.OpenPullRequest(conversation.id, title, body))}
    >
      {@render commits()}
      <TextField label="Title" autofocus required bind:value={title} />
      <TextArea
        label="Description"
        hint="The push and the pull request each show a card first."
        rows={6}
        bind:value={body}
      />
    </Form>
  </Modal>
{:else if dialog === 'discard'}
  <Modal title="Discard this worktree?" onclose={closeDialog}>
    <Form action="Discard" submit={() => runAndClose(Worktrees.Discard(conversation.id))}>
      <p>
        Its folder and its branch are removed. Commits that are not merged: {status.commits.length}.
        Files with uncommitted changes: {status.uncommittedCount}.
      </p>
      <p class="hint">The undo history can bring it back for 30 days.</p>
    </Form>
  </Modal>
{/if}

<style>
  .worktree {
    flex: none;
    flex-wrap: wrap;
    gap: 0.375rem;
    padding: 0.5rem 0.5rem 0.5rem 0.75rem;
    border-bottom: 1px solid var(--line);
  }
  .branch {
    min-width: 6.5rem;
  }
</style>

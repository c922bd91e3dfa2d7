<script lang="ts">
  import { onMount } from 'svelte';
  import { SvelteSet } from 'svelte/reactivity';
  import { MessageAt, PreviewRewind, Rewind } from '$wails/go/core/Agent';
  import type { checkpoint } from '$wails/go/models';
  import type { Conversation, Rewinding } from '$src/state/conversation.svelte';
  import Form from '$src/ui/Form.svelte';
  import Modal from '$src/ui/Modal.svelte';
  import Problem from '$src/ui/Problem.svelte';
  import Segmented from '$src/ui/Segmented.svelte';
  import Spinner from '$src/ui/Spinner.svelte';
  import { Task } from '$src/ui/task.svelte';
  import RevertPreview from './RevertPreview.svelte';

  let { conversation, asked }: { conversation: Conversation; asked: Rewinding } = $props();

  const loading = new Task();
  const ways = [
    { value: 'both', label: 'Files and chat' },
    { value: 'chat', label: 'Chat only' },
    { value: 'files', label: 'Files only' },
  ];
  let way = $derived(asked.filesOnly ? 'files' : 'both');
  const included = new SvelteSet<string>();
  let preview = $state.raw<checkpoint.Outcome>();

  const later = $derived(
    conversation.transcript.rows.filter(
      ({ event }) => event.type === 'user' && event.seq > asked.event.seq,
    ).length,
  );
  const close = (): void => (conversation.rewinding = undefined);

  onMount(() =>
    loading.run(async () => (preview = await PreviewRewind(conversation.id, asked.event.seq))),
  );

  async function rewind(): Promise<void> {
    const { event } = asked;
    const [files, chat] = [way !== 'chat', way !== 'files'];
    const earlier = await MessageAt(conversation.id, event.seq);
    await Rewind(conversation.id, { before: event.seq, files, chat, include: [...included] });
    if (chat) conversation.message.restore(earlier);
    close();
    await conversation.pull();
  }
</script>

<Modal title={asked.edit ? 'Edit and resend' : 'Rewind'} onclose={close}>
  <Form action={asked.edit ? 'Rewind and edit' : 'Rewind'} submit={rewind}>
    <p class="faint truncate">Back to before “{asked.event.text}”</p>
    {#if later}<p>
        This also takes back what followed your {later === 1
          ? 'later message'
          : `${later} later messages`}.
      </p>{/if}
    <div class="row">
      <Segmented
        label="What to rewind"
        options={asked.edit ? ways.slice(0, 2) : ways}
        bind:value={way}
      />
    </div>
    {#if way !== 'chat'}
      <Problem task={loading} />
      {#if preview}
        <RevertPreview outcome={preview} {included} />
      {:else if loading.busy}
        <p class="row faint" role="status"><Spinner /> Comparing files</p>
      {/if}
    {/if}
    <p class="hint">
      The undo history can take a rewind back for 30 days. What was sent, posted or pushed stays so.
    </p>
  </Form>
</Modal>

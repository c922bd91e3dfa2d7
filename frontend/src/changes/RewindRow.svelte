<script lang="ts">
  import History from '@lucide/svelte/icons/history';
  import type { RowProps } from '$src/chat/rows/props';
  import Remark from '$src/chat/rows/Remark.svelte';
  import Button from '$src/ui/Button.svelte';

  let { event, conversation, latest }: RowProps = $props();

  function undo(): void {
    void conversation.rewind({
      before: event.seq,
      files: !!(event.record || event.span),
      chat: !!event.back,
    });
  }
</script>

<div class="row">
  <Remark icon={History}>{event.summary}. {event.text}</Remark>
  {#if latest && !conversation.working}
    <Button look="quiet" aria-label="Undo this rewind" onclick={undo}>Undo</Button>
  {/if}
</div>

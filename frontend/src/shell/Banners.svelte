<!-- @component What is wrong with the whole app, and how to put it right. -->
<script lang="ts">
  import { app } from '$src/state/app.svelte';
  import { settings } from '$src/state/settings.svelte';
  import Button from '$src/ui/Button.svelte';
  import Callout from '$src/ui/Callout.svelte';
  import Problem from '$src/ui/Problem.svelte';
  import { messageOf } from '$src/ui/task.svelte';

  const broken = $derived(settings.overview?.problem);
</script>

<div class="stack banners">
  {#if broken}
    <Callout tone="bad" role="alert" title="The settings file is broken">
      {messageOf(broken)}
      {#snippet actions()}<Button onclick={() => app.load()}>Check again</Button>{/snippet}
    </Callout>
  {:else}
    <Problem task={app.task} />
  {/if}
  {#if app.project?.missing}
    <Callout tone="warn" role="status" title="This folder is gone">
      Put {app.project.path} back, or say where it is now.
      {#snippet actions()}<Button onclick={() => (app.locatingProject = true)}>
          Locate…
        </Button>{/snippet}
    </Callout>
  {/if}
  {#if settings.sandbox && !settings.sandbox.available}
    <Callout tone="warn" role="status" title="There is no sandbox, so every command asks first">
      <p>{messageOf(settings.sandbox.reason)}</p>
      <p class="verbatim">{settings.sandbox.fix}</p>
    </Callout>
  {/if}
  {#if settings.vault?.state === 'locked'}
    <Callout tone="accent" role="status" title="The vault is locked">
      Unlock it to use your saved keys, and to keep its secrets masked.
      {#snippet actions()}<Button onclick={() => (app.settingsPage = 'Vault')}>
          Unlock…
        </Button>{/snippet}
    </Callout>
  {/if}
</div>

<style>
  .banners {
    gap: 0.375rem;
  }
  .banners:has(> :global(*)) {
    padding: 0.5rem 0.5rem 0;
  }
</style>

<script lang="ts">
  import Banners from './shell/Banners.svelte';
  import { keepInWindow } from './shell/navigation';
  import { followRequests, reportFocus } from './shell/requests';
  import { runShortcut } from './shell/shortcuts';
  import Workspace from './shell/Workspace.svelte';
  import { app } from './state/app.svelte';
  import { layout, saveLayout } from './state/layout.svelte';
  import { settings } from './state/settings.svelte';

  $effect(followRequests);
  $effect(saveLayout);

  $effect(() => {
    document.documentElement.dataset.theme = settings.preferences.theme;
    document.documentElement.style.fontSize = `${layout.textSize}%`;
  });
</script>

<svelte:window
  onkeydown={runShortcut}
  onblur={reportFocus}
  onfocus={() => {
    reportFocus();
    app.refresh();
  }}
/>
<svelte:document {@attach keepInWindow} />

{#if app.started && app.conversation}
  <Workspace conversation={app.conversation} />
{:else if app.started}
  <main class="pane">
    <Banners />
    {#await import('./projects/Welcome.svelte') then { default: Welcome }}<Welcome />{/await}
  </main>
{/if}

{#if app.settingsPage}
  {#await import('./settings/Settings.svelte') then { default: Settings }}<Settings />{/await}
{/if}
{#if app.searching && app.conversation}
  {const conversation = $derived(app.conversation)}
  {#await import('./shell/Palette.svelte') then { default: Palette }}<Palette
      {conversation}
    />{/await}
{/if}
{#if app.showingHistory && app.conversation}
  {const conversation = $derived(app.conversation)}
  {#await import('./changes/HistoryDialog.svelte') then { default: HistoryDialog }}<HistoryDialog
      {conversation}
    />{/await}
{/if}
{#if app.locatingProject && app.conversation}
  {const conversation = $derived(app.conversation)}
  {#await import('./projects/LocateDialog.svelte') then { default: LocateDialog }}<LocateDialog
      {conversation}
    />{/await}
{/if}
{#if app.quitting}
  {#await import('./shell/QuitDialog.svelte') then { default: QuitDialog }}<QuitDialog />{/await}
{/if}
{#if app.choosingFolder}
  {#await import('./projects/OpenDialog.svelte') then { default: OpenDialog }}<OpenDialog />{/await}
{/if}

<style>
  main {
    height: 100%;
    --step-top: 22vh;
    background: var(--surface);
  }
</style>

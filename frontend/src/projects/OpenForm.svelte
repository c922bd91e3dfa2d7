<script lang="ts">
  import { app } from '$src/state/app.svelte';
  import Button from '$src/ui/Button.svelte';
  import Checkbox from '$src/ui/Checkbox.svelte';
  import Form from '$src/ui/Form.svelte';
  import { Task } from '$src/ui/task.svelte';
  import DirectoryField from './DirectoryField.svelte';

  const task = new Task();
  let path = $state('');
  let untrusted = $state(false);
</script>

<Form {task} action="Open" submit={() => app.openFolder(path, untrusted)}>
  <DirectoryField {task} bind:path />
  <Checkbox
    label="Open as untrusted"
    hint="For code from strangers. Once Dus has read it, commands ask before they reach the network."
    bind:checked={untrusted}
  />
  {#snippet others()}
    <Button
      look="quiet"
      title="For mail and the web"
      onclick={() => task.run(() => app.openScratch())}
    >
      Go on with no project
    </Button>
  {/snippet}
</Form>

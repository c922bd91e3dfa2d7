<script lang="ts">
  import FolderOpen from '@lucide/svelte/icons/folder-open';
  import { ChooseFolder } from '$wails/go/desktop/Desktop';
  import Button from '$src/ui/Button.svelte';
  import type { Task } from '$src/ui/task.svelte';
  import TextField from '$src/ui/TextField.svelte';

  let { task, path = $bindable() }: { task: Task; path: string } = $props();

  async function browse(): Promise<void> {
    path = (await ChooseFolder()) || path;
  }
</script>

<TextField label="Folder" placeholder="~/code/my-project" autofocus bind:value={path}>
  <Button icon={FolderOpen} onclick={() => task.run(browse)}>Browse…</Button>
</TextField>

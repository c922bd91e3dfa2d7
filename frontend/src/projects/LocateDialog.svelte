<script lang="ts">
  import { app } from '$src/state/app.svelte';
  import type { Conversation } from '$src/state/conversation.svelte';
  import Form from '$src/ui/Form.svelte';
  import Modal from '$src/ui/Modal.svelte';
  import { Task } from '$src/ui/task.svelte';
  import DirectoryField from './DirectoryField.svelte';

  let { conversation }: { conversation: Conversation } = $props();

  const task = new Task();
  let path = $state('');
</script>

<Modal title="Locate this project" onclose={() => (app.locatingProject = false)}>
  <Form {task} action="Use this folder" submit={() => app.locateProject(conversation, path)}>
    <p class="verbatim">
      The sessions, checkpoints and approvals of {conversation.project} move to the folder that you choose.
    </p>
    <DirectoryField {task} bind:path />
  </Form>
</Modal>

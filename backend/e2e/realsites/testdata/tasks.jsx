// One task list, drawn with Ant Design at /antd and with MUI at /mui. It calls a JSON API as a signed-in user.
import * as Mui from '@mui/material';
import * as Ant from 'antd';
import { useState } from 'react';
import { createRoot } from 'react-dom/client';

const priorities = ['Low', 'High'];

function useTasks() {
  const [tasks, setTasks] = useState(['Water plants']);
  const request = (method, path, body) => fetch(`/api/${path}`, { method, body: JSON.stringify(body) });
  return {
    tasks,
    create: (task) => request('POST', 'tasks', task).then(() => setTasks([...tasks, task.title])),
    complete: (index) => request('PATCH', `tasks/${index}`, { done: true }),
    remove: (index) => request('DELETE', `tasks/${index}`).then(() => setTasks(tasks.toSpliced(index, 1))),
  };
}

function AntApp() {
  const { tasks, create, complete, remove } = useTasks();
  const renderActions = (row) => (
    <Ant.Popconfirm title="Delete this task?" onConfirm={() => remove(row.key)}>
      <Ant.Button danger>Delete</Ant.Button>
    </Ant.Popconfirm>
  );
  const columns = [
    { title: 'Task', render: (row) => <Ant.Checkbox onChange={() => complete(row.key)}>{row.title}</Ant.Checkbox> },
    { title: 'Actions', render: renderActions },
  ];
  return (
    <>
      <Ant.Form onFinish={create}>
        <Ant.Form.Item name="title" label="Title"><Ant.Input /></Ant.Form.Item>
        <Ant.Form.Item name="priority" label="Priority"><Ant.Select showSearch options={priorities.map((value) => ({ value }))} /></Ant.Form.Item>
        <Ant.Form.Item name="description" label="Description"><Ant.Input.TextArea /></Ant.Form.Item>
        <Ant.Button htmlType="submit">Create task</Ant.Button>
      </Ant.Form>
      <Ant.Table columns={columns} dataSource={tasks.map((title, key) => ({ title, key }))} />
    </>
  );
}

function MuiApp() {
  const { tasks, create, complete, remove } = useTasks();
  const [indexToRemove, setIndexToRemove] = useState(null);
  const submit = (event) => {
    event.preventDefault();
    create(Object.fromEntries(new FormData(event.target)));
  };
  return (
    <>
      <form onSubmit={submit}>
        <Mui.TextField name="title" label="Title" />
        <Mui.Autocomplete options={priorities} renderInput={(props) => <Mui.TextField {...props} name="priority" label="Priority" />} />
        <Mui.TextField name="description" label="Description" multiline />
        <Mui.Button type="submit">Create task</Mui.Button>
      </form>
      <Mui.List>
        {tasks.map((title, index) => (
          <Mui.ListItem key={title}>
            <Mui.FormControlLabel label={title} control={<Mui.Checkbox onChange={() => complete(index)} />} />
            <Mui.Button onClick={() => setIndexToRemove(index)}>Delete</Mui.Button>
          </Mui.ListItem>
        ))}
      </Mui.List>
      <Mui.Dialog open={indexToRemove !== null}>
        <Mui.DialogTitle>Delete this task?</Mui.DialogTitle>
        <Mui.DialogActions>
          <Mui.Button onClick={() => remove(indexToRemove).then(() => setIndexToRemove(null))}>OK</Mui.Button>
        </Mui.DialogActions>
      </Mui.Dialog>
    </>
  );
}

createRoot(document.getElementById('root')).render(location.pathname === '/antd' ? <AntApp /> : <MuiApp />);

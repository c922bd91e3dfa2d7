package core

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"duscode/backend/checkpoint"
	"duscode/backend/files"
	"duscode/backend/sandbox"
	"duscode/backend/session"
	"duscode/backend/tool"
)

// place is where a session works: its project, temp folder and sandbox. It
// outlasts a turn, so that services keep running.
type place struct {
	checks
	provenance tool.Provenance
	root       *files.Root
	temp       string
	box        *sandbox.Box
	secrets    *secrets
	recorder   *checkpoint.Recorder
	// life ends when the place is closed, which waits for what is busy.
	life context.Context
	end  context.CancelFunc
	busy sync.WaitGroup
}

// settle makes the session's place if it has none. The caller holds o.mu.
func (o *openSession) settle() error {
	if o.place != nil {
		return nil
	}
	folder, err := projectDir(o.log.Folder())
	if err == nil {
		o.place, err = o.core.newPlace(folder, o.log)
	}
	return err
}

func (c *Core) newPlace(folder string, log *session.Log) (*place, error) {
	recorder, err := c.checkpoints.Project(log.Project()).NewRecorder(log.State().Worktree)
	if err != nil {
		return nil, err
	}
	root, err := files.Open(folder, files.Options{Hidden: c.hidden, Recorder: recorder})
	if err != nil {
		_ = recorder.Close()
		return nil, fmt.Errorf("the project cannot be opened: %w", err)
	}
	temp, err := sessionTemp(log.ID())
	if err != nil {
		_ = errors.Join(root.Close(), recorder.Close())
		return nil, fmt.Errorf("no temp folder can be made (%w). Check TMPDIR", err)
	}
	box := c.newSandbox(root.Dir(), temp, recorder)
	p := &place{root: root, temp: temp, box: box, recorder: recorder, secrets: &secrets{core: c, root: root, box: box, project: log.Project()}}
	p.life, p.end = context.WithCancel(context.Background())
	p.checks = c.newChecks(p, log.ID())
	return p, nil
}

func (c *Core) newSandbox(directory, temp string, recorder *checkpoint.Recorder) *sandbox.Box {
	return sandbox.New(sandbox.Config{
		Project: directory, Temp: temp, Registers: filepath.Join(c.home, sandbox.RegistersFolder), Hidden: c.hidden, Guard: c.guard, Recorder: recorder,
	})
}

// sessionTemp has a name that nobody can guess, since the parent is shared with
// other users.
func sessionTemp(sessionID string) (string, error) {
	temp, err := os.MkdirTemp("", "duscode-"+sessionID[:4])
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(temp)
}

func (p *place) close() {
	p.end()
	p.busy.Wait()
	p.probes.Close()
	_ = p.box.Close()
	_ = p.recorder.Close()
	_ = p.root.Close()
	_ = os.RemoveAll(p.temp)
}

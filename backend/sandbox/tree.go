package sandbox

import (
	"context"
	"errors"
	"sync/atomic"

	"duscode/backend/netguard"
)

// tree is a command and everything that it starts.
type tree struct {
	box     *Box
	command Command
	end     context.CancelFunc
	gone    chan struct{}
	// orphaned is set once the command has exited and left processes running.
	orphaned atomic.Bool
	untraced untracedPeriod

	// Set by launch.
	farewell *farewell // nil unless processes may outlive the command
	blocked  func() Block
	sweep    func() ([]SetAsideFile, error)
	swept    func() // follows the last sweep

	// Set before gone is closed.
	code int
	err  error
}

// run keeps one goroutine from the tree's start to its end, since the operating
// system may tie the tree's life to the thread that started it.
func (t *tree) run(ctx context.Context, started chan<- error) {
	defer close(t.gone)
	wait, err := t.launch(ctx)
	started <- err
	if err != nil {
		return
	}
	t.code, t.err = wait()
	if t.farewell != nil {
		t.farewell.flush()
	}
}

// follow gives the process its outcome as soon as the command itself has
// exited, and returns when the whole tree has. life ends when the tree is told to.
func (t *tree) follow(life context.Context, process *Process, letGo func()) {
	var exited chan int
	if t.farewell != nil {
		exited = t.farewell.exited
	}
	outcome, background := &process.outcome, &t.box.background
	select {
	case <-t.gone:
		t.untraced.finish()
		outcome.ExitCode, process.err = t.code, t.err
		if len(exited) > 0 {
			outcome.ExitCode = <-exited
		}
	case outcome.ExitCode = <-exited:
		outcome.LeftRunning = true
		t.orphaned.Store(true)
		background.adopt(t)
		defer func() {
			<-t.gone
			background.forget(t)
		}()
	}
	letGo()
	files, err := t.sweep()
	if t.command.Service {
		t.box.Postpone(files)
	} else if t.command.Background && !t.command.ReadOnly {
		files = append(t.box.takePostponed(), files...)
	}
	outcome.Stopped, outcome.Blocked, outcome.SetAside = life.Err() != nil, t.blocked(), files
	process.err = errors.Join(process.err, err)
	close(process.done)
}

func (t *tree) decide(ctx context.Context, target netguard.Target) error {
	if t.orphaned.Load() {
		return t.box.background.decide(ctx, t.command.Script, target)
	}
	return t.command.Network(ctx, target)
}

package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"duscode/backend/netguard"
	"duscode/backend/sandbox/protect"
)

// maxScript keeps a script under Linux's limit on one argument, 128 KiB.
const maxScript = 120 << 10

// Command is something to run. Set either Script or Argv.
type Command struct {
	// Script is run by the shell that Shell names.
	Script string
	// Argv is run as it is, looked up on the login shell's PATH.
	Argv []string
	// Dir is the working folder: absolute, or relative to the project.
	Dir string
	// Env adds NAME=value pairs to the scrubbed environment.
	Env []string
	// ReadOnly makes the project read-only and cuts off all network.
	ReadOnly bool
	// Unconfined runs outside the sandbox. The environment is still scrubbed.
	Unconfined bool
	// AllowProtected lets this one approved run change protected files.
	AllowProtected bool
	// Unrecorded keeps the command's writes from Config.Recorder.
	Unrecorded bool
	// Background lets what the command starts outlive it, until EndBackground or
	// Close. Stderr is merged into Stdout, and what is printed later is dropped.
	// A ReadOnly or AllowProtected command leaves nothing running.
	Background bool
	// Service marks a command that runs on while others come and go. The protected
	// files that it makes are reported with a later Background command's outcome.
	Service bool

	// Stdin is at its end at once when nil.
	Stdin io.Reader
	// Stdout and Stderr may be the same writer, which keeps their order.
	Stdout, Stderr io.Writer

	// Network decides on each host that the command reaches, and may block on
	// a card. When nil, the command reaches none.
	Network func(context.Context, netguard.Target) error
}

// SetAsideFile is a protected file that a command created and that was moved
// out of the project. Restore puts it back once the user has approved it.
type SetAsideFile = protect.File

// Outcome says how a command ended.
type Outcome struct {
	// ExitCode is 128 plus the signal's number for a command ended by a signal.
	ExitCode int
	// Stopped is true when the context ended or the Box was closed.
	Stopped bool
	// LeftRunning is true when processes have outlived a Background command.
	LeftRunning bool
	// SetAside lists the protected files that wait for approval.
	SetAside []SetAsideFile
	// Blocked is a guess from the command's output, good only for choosing
	// which card to offer.
	Blocked Block
}

// Process is a running command.
type Process struct {
	done    chan struct{}
	outcome Outcome
	err     error
}

// Wait returns once the command has ended, and unless it is a Background one,
// everything that it started.
// Neither a non-zero exit code nor being stopped is an error.
func (p *Process) Wait() (Outcome, error) {
	<-p.done
	return p.outcome, p.err
}

// Done is closed when Wait would no longer block.
func (p *Process) Done() <-chan struct{} { return p.done }

// Start runs a command, and streams its output for as long as it runs. Ending
// ctx before it has exited ends its whole process tree.
func (b *Box) Start(ctx context.Context, command Command) (*Process, error) {
	if err := errors.Join(ctx.Err(), command.validate()); err != nil {
		return nil, err
	}
	if err := b.enter(); err != nil {
		return nil, err
	}
	life, end := context.WithCancel(b.closing)
	unhook := context.AfterFunc(ctx, end)
	t := &tree{box: b, command: command, end: end, gone: make(chan struct{}), swept: func() {}}
	if !command.ReadOnly && !command.Unrecorded {
		t.untraced.recorder = b.config.Recorder
	}
	b.trees.Add(1)
	finish := func() {
		unhook()
		end()
		t.untraced.finish()
		t.swept()
		b.trees.Add(-1)
		b.busy.Done()
	}
	started := make(chan error, 1)
	go t.run(life, started)
	if err := <-started; err != nil {
		finish()
		return nil, err
	}
	leave := func() {}
	if command.Background && command.Network != nil && !command.ReadOnly {
		leave = b.background.preside(t)
	}
	if command.Service {
		leave = b.background.watch(t)
	}
	process := &Process{done: make(chan struct{})}
	go func() {
		defer finish()
		t.follow(life, process, func() {
			leave()
			unhook()
		})
	}()
	return process, nil
}

func (c Command) validate() error {
	switch {
	case (strings.TrimSpace(c.Script) == "") == (len(c.Argv) == 0):
		return errors.New("give one command to run")
	case len(c.Script) > maxScript:
		return fmt.Errorf("the command is longer than %d KiB: write it to a file and run that", maxScript>>10)
	case strings.ContainsRune(c.Script+c.Dir+strings.Join(slices.Concat(c.Argv, c.Env), ""), 0):
		return errors.New("the command holds a NUL byte: remove it")
	case c.Unconfined && c.ReadOnly:
		return errors.New("a command outside the sandbox cannot be kept read-only")
	}
	return nil
}

// launch starts the command and returns the function that waits for its tree.
func (t *tree) launch(ctx context.Context) (func() (int, error), error) {
	b, command := t.box, t.command
	if err := b.prepare(); err != nil {
		return nil, err
	}
	job := job{argv: command.Argv, dir: command.Dir, stdin: command.Stdin, stdout: command.Stdout, stderr: command.Stderr}
	if len(job.argv) == 0 {
		job.argv = shellArgv(command.Script)
	}
	if !filepath.IsAbs(job.dir) {
		job.dir = filepath.Join(b.layout.project, job.dir)
	}
	if info, err := os.Stat(job.dir); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("the working folder %s does not exist", job.dir)
	}
	job.dir = realPath(job.dir)
	job.env = commandEnv(os.Environ(), b.layout.temp)
	if command.Background {
		job.stderr = job.stdout
	}
	job.recorder, job.beginUntraced = t.untraced.recorder, t.untraced.begin
	if !command.Unconfined {
		return t.launchConfined(ctx, job)
	}
	// A filter would stop sudo, and miss what the command has a daemon write.
	if err := job.beginUntraced(); err != nil {
		return nil, err
	}
	job.env = append(job.env, command.Env...)
	t.blocked = func() Block { return NotBlocked }
	t.sweep = func() ([]SetAsideFile, error) { return nil, nil }
	t.awaitFarewell(&job)
	return startUnconfined(ctx, job)
}

// awaitFarewell lets the job's processes outlive it, if the command may do that.
func (t *tree) awaitFarewell(job *job) {
	if t.command.Background && !t.command.ReadOnly && !t.command.AllowProtected {
		t.farewell = newFarewell(cmp.Or(job.stdout, io.Discard))
		job.farewell, job.stdout, job.stderr = t.farewell.word, t.farewell, t.farewell
	}
}

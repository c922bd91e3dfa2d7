package sandbox

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"syscall"
	"time"

	"duscode/backend/netguard"
)

// drainTime bounds the wait for a tree that was told to end, and for output
// pipes that something outside the tree still holds.
const drainTime = 700 * time.Millisecond

// job is a Command with its arguments, folder and environment worked out.
type job struct {
	argv, env      []string
	dir            string
	stdin          io.Reader
	stdout, stderr io.Writer
	// farewell is the word to print if the command exits and leaves processes
	// running. When empty, they end with it.
	farewell string
	// dialHost is the way to the host's localhost, if the command has one.
	dialHost netguard.DialFunc
	// recorder is nil if the command's writes are not recorded.
	recorder Recorder
	// beginUntraced tells the recorder that it will not learn of the command's writes.
	beginUntraced func() error
}

// command returns argv wired to the job's streams.
func (j job) command(ctx context.Context, argv []string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Dir, cmd.Env = j.dir, j.env
	cmd.Stdout, cmd.Stderr = j.stdout, j.stderr
	cmd.WaitDelay = drainTime
	return cmd
}

// start feeds stdin by hand, because exec.Cmd.Wait would wait on a reader
// that never ends.
func (j job) start(cmd *exec.Cmd) error {
	if file, isFile := j.stdin.(*os.File); isFile {
		cmd.Stdin = file
	}
	if j.stdin == nil || cmd.Stdin != nil {
		return cmd.Start()
	}
	pipe, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	go func() {
		_, _ = io.Copy(pipe, j.stdin) // A command need not read its input.
		_ = pipe.Close()
	}()
	return nil
}

// waitForExit treats as an error only what is not the command's own doing.
func waitForExit(ctx context.Context, cmd *exec.Cmd) (int, error) {
	err := cmd.Wait()
	if cmd.ProcessState == nil {
		return -1, err
	}
	if _, exited := errors.AsType[*exec.ExitError](err); exited || ctx.Err() != nil || errors.Is(err, exec.ErrWaitDelay) {
		err = nil
	}
	status, _ := cmd.ProcessState.Sys().(syscall.WaitStatus)
	return exitCode(status), err
}

func exitCode(status syscall.WaitStatus) int {
	if status.Signaled() {
		return 128 + int(status.Signal())
	}
	return status.ExitStatus()
}

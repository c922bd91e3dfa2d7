// Package git runs git's plumbing outside the sandbox, in a way that starts nothing that a repository configures.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// OutputAtMost bounds what a command prints, and so the size of a push.
const OutputAtMost = 100 << 20

// ErrTooLarge is for more output than OutputAtMost.
var ErrTooLarge = fmt.Errorf("that is over the limit of %d MB", OutputAtMost>>20)

// Repository is a folder in a work tree. Pass it only commands that read no file through a filter and show no diff.
type Repository string

var inert = []string{"--no-replace-objects", "-c", "core.hooksPath=" + os.DevNull, "-c", "core.fsmonitor=false", "-c", "gc.auto=0"}

// Bytes runs a command with input as its standard input.
func (r Repository) Bytes(ctx context.Context, input string, arguments ...string) ([]byte, error) {
	return r.run(ctx, nil, input, arguments)
}

// run adds env, a list of NAME=value pairs, to git's environment.
func (r Repository) run(ctx context.Context, env []string, input string, arguments []string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, "git", slices.Concat(inert, arguments)...)
	var stdout, stderr bounded
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = string(r), strings.NewReader(input), &stdout, &stderr
	// With no protocol, a partial clone cannot fetch through a program of its choice.
	cmd.Env = append(slices.DeleteFunc(os.Environ(), func(pair string) bool { return strings.HasPrefix(pair, "GIT_") }),
		"GIT_ALLOW_PROTOCOL=none", "GIT_NO_LAZY_FETCH=1", "GIT_GRAFT_FILE="+os.DevNull+"/none", "LC_ALL=C", "GIT_OPTIONAL_LOCKS=0")
	cmd.Env = append(cmd.Env, env...)
	switch err := cmd.Run(); {
	case len(stdout) > OutputAtMost:
		return nil, ErrTooLarge
	case errors.Is(err, exec.ErrNotFound):
		return nil, errors.New("git is not installed")
	case err != nil:
		return nil, fmt.Errorf("git %s: %s (%w)", arguments[0], bytes.TrimSpace(stderr), err)
	}
	return stdout, nil
}

// Text runs a command, and returns its output without the final line break.
func (r Repository) Text(ctx context.Context, arguments ...string) (string, error) {
	output, err := r.Bytes(ctx, "", arguments...)
	return strings.TrimRight(string(output), "\r\n"), err
}

// Branch is the one that is checked out.
func (r Repository) Branch(ctx context.Context) (string, error) {
	ref, err := r.Text(ctx, "symbolic-ref", "-q", "HEAD")
	if err != nil {
		return "", errors.New("the project is on no git branch. Name one")
	}
	return strings.TrimPrefix(ref, "refs/heads/"), nil
}

type bounded []byte

func (b *bounded) Write(data []byte) (int, error) {
	if *b = append(*b, data...); len(*b) > OutputAtMost {
		return 0, ErrTooLarge
	}
	return len(data), nil
}

package changeset

import (
	"context"
	"strings"

	"duscode/backend/sandbox"
)

// maxOutputBytes bounds what is kept of the output of git and its hooks.
const maxOutputBytes = 1 << 20

// boundedOutput keeps the start of what is written to it.
type boundedOutput struct{ text strings.Builder }

func (b *boundedOutput) Write(data []byte) (int, error) {
	b.text.Write(data[:min(len(data), maxOutputBytes-b.text.Len())])
	return len(data), nil
}

// runScript runs a shell script, and returns its output and whether it exited with 0. command gives the other options.
func runScript(ctx context.Context, box *sandbox.Box, command sandbox.Command, script string, arguments ...string) (output string, succeeded bool, err error) {
	var combined boundedOutput
	command.Argv, command.Stdout, command.Stderr = append([]string{"sh", "-c", script, "sh"}, arguments...), &combined, &combined
	process, err := box.Start(ctx, command)
	if err != nil {
		return "", false, err
	}
	outcome, err := process.Wait()
	box.Postpone(outcome.SetAside)
	return strings.TrimSpace(combined.text.String()), err == nil && outcome.ExitCode == 0 && !outcome.Stopped, err
}

package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"duscode/backend/policy"
	"duscode/backend/sandbox"
	"duscode/backend/tool"
)

const (
	defaultTimeoutSeconds = 120
	maxTimeoutSeconds     = 3600
)

func shellDescription() string {
	return "Run a " + filepath.Base(sandbox.Shell()) + " command. Each starts in the project folder with no input. " +
		"The sandbox lets it write only to the project and $TMPDIR; the user may be asked about hosts it reaches."
}

type shellArguments struct {
	Command        string `json:"command"`
	TimeoutSeconds int    `json:"timeout_seconds,omitempty" jsonschema:"Default 120"`
	Unsandboxed    bool   `json:"unsandboxed,omitempty" jsonschema:"Only if the sandbox blocked it; asks the user"`
	EndBackground  bool   `json:"end_background,omitempty"`
}

func (w *Workspace) prepareShell(_ context.Context, arguments shellArguments) (tool.Action, error) {
	if strings.TrimSpace(arguments.Command) == "" {
		return tool.Action{}, errors.New("command is empty")
	}
	if w.config.Masker().HoldsMask(arguments.Command) {
		return tool.Action{}, errors.New("the command holds a secret's mask, which it would take literally. edit_file keeps the real value; a command can read it from where it is stored")
	}
	if arguments.TimeoutSeconds < 0 {
		return tool.Action{}, errors.New("timeout_seconds cannot be negative")
	}
	act, title := w.Running(arguments.Command), "Run this command?"
	if arguments.Unsandboxed {
		act.Effect = policy.Unsandboxed
	}
	if act.Effect == policy.Unsandboxed {
		title = "Run this command outside the sandbox?"
	}
	intent := policy.Intent{Summary: "Run " + arguments.Command, Acts: []policy.Act{act}}.
		WithCard(title, policy.Code("Command", arguments.Command), policy.Code("Folder", w.config.Root.Dir()))
	return tool.Do(intent, func(ctx context.Context, call *tool.Call) (tool.Result, error) {
		run := &shellRun{
			Workspace: w, call: call,
			seconds: min(cmp.Or(arguments.TimeoutSeconds, defaultTimeoutSeconds), maxTimeoutSeconds),
			command: sandbox.Command{
				Script:     arguments.Command,
				Unconfined: act.Effect == policy.Unsandboxed,
				ReadOnly:   call.Mode() == policy.Plan,
				Background: true,
			},
		}
		if arguments.EndBackground {
			w.config.Box.EndBackground()()
		}
		settle := w.seen.watch()
		result, err := run.all(ctx)
		result.Memo = settle()
		// Downloads and untrusted outputs lie there.
		if call.Tainted() && (strings.Contains(arguments.Command, "TMPDIR") || w.config.Temp != "" && strings.Contains(arguments.Command, w.config.Temp)) {
			result.Source = cmp.Or(result.Source, "the temp folder")
		}
		return result, err
	}), nil
}

// Running is the act of running a command, in the sandbox if there is one.
func (w *Workspace) Running(command string) policy.Act {
	if !w.config.Sandboxed() {
		return policy.Act{Effect: policy.Unsandboxed, Target: command, Reason: "This computer has no working sandbox, so a command can do anything that you can."}
	}
	return policy.Act{Effect: policy.Command, Target: command}
}

// shellRun is one shell call, which runs its command a second time if the user
// lifts the protection that blocked it.
type shellRun struct {
	*Workspace
	call    *tool.Call
	command sandbox.Command
	seconds int
	hosts   hostLog
	// remarks name files and hosts that the command chose, so unlike notes they
	// stay inside any fence.
	remarks, notes []string
}

func (r *shellRun) all(ctx context.Context) (tool.Result, error) {
	text, outcome, err := r.once(ctx)
	if err == nil && r.mayRunAgain(ctx, outcome) {
		r.command.AllowProtected = true
		r.notes = append(r.notes, "It ran twice: a protected file blocked it, and the user allowed that. This is the second run.")
		text, outcome, err = r.once(ctx)
	}
	r.explain(ctx, outcome)
	if remarks := slices.Concat(r.remarks, r.hosts.refused); len(remarks) > 0 {
		text = strings.TrimPrefix(strings.TrimSuffix(text, "\n")+"\n"+strings.Join(remarks, "\n"), "\n")
	}
	return tool.Result{
		Text: text, Note: strings.Join(r.notes, "\n"), Source: r.hosts.source,
		Failed: outcome.ExitCode != 0 || outcome.Stopped, Spill: true,
	}, err
}

func (r *shellRun) once(ctx context.Context) (string, sandbox.Outcome, error) {
	running, stop := context.WithCancel(ctx)
	defer stop()
	timeout := tool.StartTimer(time.Duration(r.seconds)*time.Second, stop)
	defer timeout.Stop()
	r.call.PauseWhileAsking(timeout)

	var printed output
	command := r.command
	command.Stdout, command.Stderr = &printed, &printed
	command.Network = r.network(running, timeout)
	if r.config.FindPastSecrets != nil && strings.Contains(command.Script, "git") {
		r.config.FindPastSecrets()
	}
	r.config.FindSecrets() // the command may print one and then remove it
	process, err := r.config.Box.Start(running, command)
	if err != nil {
		return "", sandbox.Outcome{}, err
	}
	outcome, err := process.Wait()
	stop()
	r.hosts.wait()
	r.config.FindSecrets()
	for _, file := range outcome.SetAside {
		r.remarks = append(r.remarks, r.offerSetAside(ctx, file))
	}
	return printed.text(r.config.Masker().Mask), outcome, err
}

// explain tells the model how the command ended. The gate reports a Stop.
func (r *shellRun) explain(ctx context.Context, outcome sandbox.Outcome) {
	if outcome.LeftRunning && !outcome.Stopped {
		r.notes = append(r.notes, "It left processes running. Their output is dropped unless redirected to a file. "+
			"Other commands can reach their ports but not kill them: pass end_background to end them all first.")
	}
	switch {
	case outcome.Stopped && ctx.Err() == nil:
		r.notes = append(r.notes, fmt.Sprintf("Timed out after %d s, and was ended. timeout_seconds goes up to %d.", r.seconds, maxTimeoutSeconds))
	case outcome.ExitCode == 0 && outcome.Blocked == sandbox.BlockedByProtection && !r.command.ReadOnly:
		r.notes = append(r.notes, "A protected file may have kept it from doing everything, so check. A command that fails on such a file, as git restore or git config would, asks the user.")
	case outcome.Stopped || outcome.ExitCode == 0:
	default:
		note := fmt.Sprintf("Exit code %d.", outcome.ExitCode)
		switch {
		case r.command.ReadOnly:
			note += " In Plan mode, commands cannot write to the project or use the network."
		case outcome.Blocked == sandbox.BlockedByProtection:
			note += " It tried to change a protected file, which the user did not approve."
		case outcome.Blocked == sandbox.BlockedBySandbox:
			note += " The sandbox may have blocked it."
		}
		r.notes = append(r.notes, note)
	}
}

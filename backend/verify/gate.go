// Package verify lets Dus check its own work: browser_check, and the verification gate that
// runs a project's checks before a turn that changed files may end.
package verify

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	"duscode/backend/config"
	"duscode/backend/fence"
	"duscode/backend/files"
	"duscode/backend/model"
	"duscode/backend/policy"
	"duscode/backend/session"
	"duscode/backend/tool"
)

const (
	// triesAtMost is how often in a turn failures go back to the model.
	triesAtMost           = 3
	commandTimeoutSeconds = 900
	failureCharacters     = 6000
)

// Gate is a session's verification gate. It is an agent.Inspector.
type Gate struct {
	Root *files.Root

	// before is the project's fingerprint from before the changes that are still unchecked.
	// It outlasts a turn that was stopped, so that the next one checks them.
	before func() uint64
	acted  bool // the model has made calls since the last inspection
	tries  int
}

// Begin notes the state of the project's files, while the model thinks.
func (g *Gate) Begin() {
	if g.tries = 0; g.before != nil && g.acted {
		return
	}
	g.before = nil
	if project, err := config.ReadProjectFile(g.Root.Dir()); err != nil || hasChecks(project) {
		g.before = sync.OnceValue(func() uint64 { return fingerprint(context.Background(), g.Root) })
		go g.before()
	}
}

// BeforeCalls holds the model's calls until Begin has seen every file.
func (g *Gate) BeforeCalls() {
	if g.acted = true; g.before != nil {
		g.before()
	}
}

func hasChecks(project config.ProjectFile) bool {
	return len(project.Verify) > 0 || project.BrowserCheck
}

// Inspect runs the checks if files have changed, and reports whether the model must go on.
func (g *Gate) Inspect(ctx context.Context, gate *tool.Gate) (again bool, err error) {
	project, unreadable := config.ReadProjectFile(g.Root.Dir())
	due := g.acted && gate.Log.State().Mode != policy.Plan && (unreadable != nil || hasChecks(project))
	// With no fingerprint, the config is new, so files have changed.
	if due && g.tries == 0 && g.before != nil {
		due = g.before() != fingerprint(ctx, g.Root)
	}
	var failures []string
	if due && unreadable != nil {
		summary := "The project's checks"
		if hasChecks(project) {
			summary = "Part of the project's config"
		}
		err = gate.Log.Append(session.Event{Type: session.Check, Summary: summary, Status: session.Skipped, Text: gate.Masker().Mask(unreadable.Error())})
	}
	if due && err == nil {
		failures, err = runChecks(ctx, gate, project)
	}
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return false, err
	}
	g.acted = false
	if len(failures) > 0 && g.tries < triesAtMost {
		g.tries++
		return true, gate.Log.Append(session.Event{Type: session.Note, Text: fmt.Sprintf(
			"The project's checks ran on your changes and failed (try %d of %d). Fix the cause, and they run again. If it is not your doing, tell the user.\n\n%s",
			g.tries, triesAtMost, strings.Join(failures, "\n\n"))})
	}
	if len(failures) > 0 || !due && g.tries > 0 {
		return false, gate.Log.Append(session.Event{Type: session.Notice, Text: "The project's checks still fail. Read the failed check, and tell Dus how to go on."})
	}
	return false, nil
}

// runChecks makes each check a call like any other, so the same rules and sandbox apply.
func runChecks(ctx context.Context, gate *tool.Gate, project config.ProjectFile) (failures []string, err error) {
	type check struct {
		name, tool string
		arguments  map[string]any
	}
	var checks []check
	for _, command := range project.Verify {
		checks = append(checks, check{command, "shell", map[string]any{"command": command, "timeout_seconds": commandTimeoutSeconds}})
	}
	if project.BrowserCheck {
		checks = append(checks, check{"The preview loads", checkToolName, map[string]any{}})
	}
	for _, c := range checks {
		arguments, _ := json.Marshal(c.arguments)
		call, since := model.ToolCall{ID: "check-" + rand.Text(), Name: c.tool, Arguments: string(arguments)}, gate.Log.State().LastSeq
		if err := gate.Run(ctx, []model.ToolCall{call}); err != nil || ctx.Err() != nil {
			return nil, err
		}
		events := gate.Log.After(since)
		result := events[slices.IndexFunc(events, func(e session.Event) bool { return e.Type == session.Result && e.CallID == call.ID })]
		verdict := judge(result)
		verdict.Summary = fence.Reveal(gate.Masker().Mask(c.name))
		if err := gate.Log.Append(verdict); err != nil {
			return nil, err
		}
		if verdict.Status == session.Failed {
			failures = append(failures, quote(verdict, result))
		}
	}
	return failures, nil
}

// judge turns a check's result into its verdict. One that could not run is never passed.
func judge(result session.Event) session.Event {
	verdict := session.Event{Type: session.Check, CallID: result.CallID, Status: session.Failed}
	switch {
	case result.Status == session.Refused:
		verdict.Status, verdict.Text = session.Skipped, "It was not allowed to run."
	case result.Memo[skippedMemo] != "":
		verdict.Status, verdict.Text = session.Skipped, result.Memo[skippedMemo]
	case result.Memo[faultMemo] != "":
		verdict.Text = result.Memo[faultMemo]
	case result.Status == session.Done:
		verdict.Status = session.Done
	}
	return verdict
}

// quote fences a check's output, since it reaches the model in a message from Duscode.
func quote(verdict, result session.Event) string {
	output := result.Text
	if result.Source == "" {
		output, _ = fence.Cut(output, failureCharacters)
		output = fence.Wrap("check output", output)
	}
	return strings.TrimSpace("Failed: "+verdict.Summary+". "+verdict.Text) + "\n" + output
}

//go:build linux

// Package undo_test checks that undo, rewind and commit touch only what Dus wrote.
package undo_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"duscode/backend/connectors/connectorstest"
	"duscode/backend/e2e/e2etest"
	"duscode/backend/model/modeltest"
)

type object = map[string]any

var (
	expectText = connectorstest.Holds
	shell      = e2etest.Shell
)

// userReactionTime is the least that a person takes to edit a file that has just been written.
const userReactionTime = 150 * time.Millisecond

// fixture is a machine whose model follows a script for each prompt, so that several sessions can run at once.
type fixture struct {
	*e2etest.World
	t *testing.T

	mu      sync.Mutex
	scripts map[string][]modeltest.Turn
}

func newFixture(t *testing.T, setup string) *fixture {
	e2etest.Need(t, "bwrap")
	f := &fixture{World: e2etest.New(t), t: t, scripts: map[string][]modeltest.Turn{}}
	f.Model.Push(modeltest.Always(f.reply))
	f.WriteFile(filepath.Join(f.DuscodeHome, "settings.json"), `{"model": "local/scripted"}`)
	f.WriteFile(filepath.Join(f.Home, ".gitconfig"), "[user]\nname = Ada\nemail = ada@example.com\n[init]\ndefaultBranch = main\n")
	f.runAsUser(setup)
	return f
}

func (f *fixture) reply(request modeltest.Request) modeltest.Turn {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, message := range slices.Backward(request.Messages) {
		index := strings.LastIndex(message.Text, "Task ")
		if index < 0 {
			continue
		}
		prompt, _, _ := strings.Cut(message.Text[index:], "\n")
		if script := f.scripts[prompt]; len(script) > 0 {
			f.scripts[prompt] = script[1:]
			return script[0]
		}
		return modeltest.Say("Finished " + strings.ToLower(prompt) + ".")
	}
	return modeltest.Say("There is no task.")
}

// addTask returns the prompt that makes the model follow a script.
func (f *fixture) addTask(script ...modeltest.Turn) string {
	f.mu.Lock()
	defer f.mu.Unlock()
	prompt := fmt.Sprint("Task ", len(f.scripts)+1)
	f.scripts[prompt] = script
	return prompt
}

// runTask runs a command in a new session, with some flags.
func (f *fixture) runTask(command string, flags ...string) e2etest.Result {
	f.t.Helper()
	result := f.Run(append(flags, f.addTask(shell(command)))...).Finish()
	if result.Code != 0 {
		f.t.Fatal(result)
	}
	return result
}

// pauseCommand returns a shell command that waits for resume, and a function that waits until it has started.
func (f *fixture) pauseCommand(name string) (command string, waitForPause, resume func()) {
	marker := filepath.Join("node_modules", name)
	command = fmt.Sprintf("mkdir -p node_modules; echo paused >%s; while test -e %[1]s; do sleep 0.01; done", marker)
	waitForPause = func() {
		e2etest.Eventually(f.t, "the command to pause", func() bool { return f.ReadFile(marker) != "" })
		time.Sleep(userReactionTime)
	}
	return command, waitForPause, func() { _ = os.Remove(filepath.Join(f.Project, marker)) }
}

func (f *fixture) runAsUser(script string) string {
	output, _ := f.Command("sh", "-c", script).CombinedOutput()
	return strings.TrimSpace(string(output))
}

func (f *fixture) expectOutput(script, want string) {
	f.t.Helper()
	if got := f.runAsUser(script); got != want {
		f.t.Errorf("%s printed:\n%s\nwant:\n%s", script, got, want)
	}
}

// undo runs `dus undo`, checks its exit code, and returns all that it printed.
func (f *fixture) undo(wantCode int, arguments ...string) string {
	f.t.Helper()
	result := f.Dus("", append([]string{"undo"}, arguments...)...)
	if result.Code != wantCode {
		f.t.Fatalf("dus undo %q: want exit code %d, got %v", arguments, wantCode, result)
	}
	return result.Stdout + result.Stderr
}

func writeFile(path, content string) modeltest.Turn {
	return modeltest.Call("write_file", object{"path": path, "content": content})
}

func editFile(path, old, replacement string) modeltest.Turn {
	return modeltest.Call("edit_file", object{"path": path, "old": old, "new": replacement})
}

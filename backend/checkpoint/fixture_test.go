//go:build linux

package checkpoint_test

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"duscode/backend/checkpoint"
	"duscode/backend/sandbox"
)

const gitIdentity = "export GIT_AUTHOR_NAME=A GIT_AUTHOR_EMAIL=a@example.com GIT_COMMITTER_NAME=A GIT_COMMITTER_EMAIL=a@example.com; "

// fixture is a project with a recorder and a real sandbox.
type fixture struct {
	t               rapid.TB
	home, directory string
	limit           int64
	store           *checkpoint.Store
	project         *checkpoint.Project
	recorder        *checkpoint.Recorder
	box             *sandbox.Box
	turnCount       int64
	// isUntraced runs commands outside the sandbox, where snapshots stand in as on macOS and Windows.
	isUntraced bool
}

func requireSandbox(t *testing.T) {
	if status := sandbox.Probe(); !status.Available {
		t.Skip(status.Reason)
	}
}

func newFixture(t *testing.T, setup string) *fixture {
	requireSandbox(t)
	f := openFixture(t, t.TempDir(), setup, "")
	t.Cleanup(f.close)
	return f
}

// openFixture runs setup at the top of a new directory, and opens its subdirectory as the project.
func openFixture(t rapid.TB, scratch, setup, subdirectory string) *fixture {
	f := &fixture{t: t, home: filepath.Join(scratch, "home"), directory: filepath.Join(scratch, "project"), limit: checkpoint.DefaultLimit}
	f.requireNoError(os.Mkdir(f.directory, 0o700))
	f.runAsUser(setup)
	f.directory = filepath.Join(f.directory, subdirectory)
	f.store = checkpoint.NewStore(checkpoint.Options{
		Home: f.home, Hidden: []string{filepath.Join(f.directory, ".ssh")}, GetLimit: func() int64 { return f.limit },
	})
	f.project = f.store.Project(f.directory)
	var err error
	f.recorder, err = f.project.NewRecorder("")
	f.requireNoError(err)
	f.box = sandbox.New(sandbox.Config{Project: f.directory, Cache: filepath.Join(scratch, "cache"), Recorder: f.recorder})
	return f
}

func (f *fixture) close() {
	f.requireNoError(f.box.Close())
	f.requireNoError(f.recorder.Close())
}

func (f *fixture) requireNoError(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f *fixture) runAsUser(script string) string {
	cmd := exec.Command("sh", "-c", gitIdentity+script)
	cmd.Dir = f.directory
	output, _ := cmd.CombinedOutput()
	return strings.TrimSpace(string(output))
}

func (f *fixture) expectOutput(script, want string) {
	f.t.Helper()
	if got := f.runAsUser(script); got != want {
		f.t.Errorf("%s printed:\n%s\nwant:\n%s", script, got, want)
	}
}

func (f *fixture) expectNames(label string, got []string, want ...string) {
	f.t.Helper()
	if !slices.Equal(got, want) {
		f.t.Errorf("%s: got %q, want %q", label, got, want)
	}
}

func (f *fixture) beginTurn() string {
	f.turnCount++
	id := checkpoint.FormatTurnID("test", f.turnCount)
	f.recorder.Begin(checkpoint.Header{ID: id, Kind: checkpoint.Turn}, checkpoint.Listener{})
	return id
}

func (f *fixture) newCommand(script string, output io.Writer) sandbox.Command {
	return sandbox.Command{Script: gitIdentity + script, Stdout: output, Stderr: output, Unconfined: f.isUntraced, AllowProtected: true}
}

// startCommand returns a function that waits for the command and returns its output.
func (f *fixture) startCommand(script string) (wait func() string) {
	var output strings.Builder
	process, err := f.box.Start(context.Background(), f.newCommand(script, &output))
	f.requireNoError(err)
	return func() string {
		_, err := process.Wait()
		f.requireNoError(err)
		return output.String()
	}
}

func (f *fixture) runTurn(script string) string {
	id := f.beginTurn()
	f.startCommand(script)()
	f.recorder.End()
	return id
}

// runTurnWithUser has the user run a script between two parts of one command.
func (f *fixture) runTurnWithUser(first, user, second string) string {
	id := f.beginTurn()
	defer f.recorder.AttachCall(context.Background(), nil)()
	wait := f.startCommand(first + "; mkdir -p node_modules; : >node_modules/paused; until test -e node_modules/resumed; do sleep 0.01; done; " + second)
	f.waitUntil(func() bool { return f.runAsUser("ls node_modules 2>/dev/null") == "paused" })
	time.Sleep(userReactionTime)
	f.runAsUser(user + "; sleep 0.1; : >node_modules/resumed")
	wait()
	f.recorder.End()
	f.runAsUser("rm -r node_modules")
	return id
}

// userReactionTime is the least that a person takes to edit a file that has just been written.
const userReactionTime = 150 * time.Millisecond

func (f *fixture) waitUntil(condition func() bool) {
	f.t.Helper()
	for deadline := time.Now().Add(time.Minute); !condition(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			f.t.Fatal("timed out")
		}
	}
}

// revert returns the outcome and the id of its own record. A turn that wrote nothing has no record.
func (f *fixture) revert(selection checkpoint.Selection, ids ...string) (checkpoint.Outcome, string) {
	f.t.Helper()
	var records []*checkpoint.Record
	for _, id := range ids {
		if record, err := f.project.Load(id); err == nil {
			records = append(records, record)
		}
	}
	plan, err := f.project.NewPlan(context.Background(), records, selection)
	f.requireNoError(err)
	defer plan.Close()
	header := checkpoint.Header{ID: checkpoint.NewRecordID(), Kind: checkpoint.Undo, Reverses: ids}
	f.requireNoError(plan.Apply(context.Background(), header))
	return plan.Outcome, header.ID
}

func (f *fixture) undo(ids ...string) (checkpoint.Outcome, string) {
	f.t.Helper()
	return f.revert(checkpoint.Selection{}, ids...)
}

func (f *fixture) listFiles() map[string]string {
	all := map[string]string{}
	f.requireNoError(filepath.WalkDir(f.directory, func(name string, entry fs.DirEntry, _ error) error {
		info, _ := entry.Info()
		content, _ := os.ReadFile(name)
		if target, err := os.Readlink(name); err == nil {
			content = []byte(target)
		}
		all[name[len(f.directory):]] = fmt.Sprint(info.Mode(), string(content))
		return nil
	}))
	return all
}

func (f *fixture) measureStore() (size int64) {
	_ = filepath.WalkDir(f.home, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			info, _ := entry.Info()
			size += info.Size()
		}
		return nil
	})
	return size
}

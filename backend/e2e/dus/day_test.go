//go:build linux

package dus_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"duscode/backend/connectors/connectorstest"
	"duscode/backend/e2e/e2etest"
	"duscode/backend/model"
	"duscode/backend/model/modeltest"
	"duscode/backend/policy"
	"duscode/backend/session"
)

type object = map[string]any

var holds = connectorstest.Holds

var sh, further = e2etest.Shell, e2etest.Use

func TestUndo(t *testing.T) {
	finish := modeltest.Say("Done.")
	world := e2etest.New(t, sh("echo two >a; rm ignored.db; mkdir node_modules"), finish, sh("echo three >a; echo new >b"), finish, sh("echo cut >a; sleep 600"))
	world.WriteFile("a", "one\n")
	world.WriteFile("ignored.db", "data\n")
	world.WriteFile(".gitignore", "*.db\n")
	state := func(result e2etest.Result, code int, want string) {
		t.Helper()
		if got := strings.Fields(world.ReadFile("a") + world.ReadFile("b") + world.ReadFile("ignored.db")); result.Code != code || strings.Join(got, " ") != want {
			t.Fatalf("the files hold %q, want %q: %v", got, want, result)
		}
	}
	state(world.Dus("", "undo"), 1, "one data")
	holds(t, world.Dus("", "run", "--model=local/scripted", "First").Stderr, "Changed 2 files", "does not cover node_modules")
	state(world.Dus("", "run", "--model=local/scripted", "Second"), 0, "three new")
	world.WriteFile("b", "mine\n")
	state(world.Dus("", "undo"), 1, "two mine")
	state(world.Dus("", "undo", "--force"), 0, "two")
	state(world.Dus("", "undo", "--redo"), 0, "two mine")
	state(world.Dus("", "undo", "--force"), 0, "two")
	state(world.Dus("", "undo"), 0, "one data")

	run := world.Run("--model=local/scripted", "Third")
	e2etest.Eventually(t, "the command", func() bool { return world.ReadFile("a") == "cut\n" })
	run.Signal(os.Kill)
	run.Wait()
	state(world.Dus("", "undo", "--project", world.Project), 0, "one data")
}

func TestRedoLeavesLaterTurnsAlone(t *testing.T) {
	world := e2etest.New(t, sh("echo one >a; rm -r .venv"), modeltest.Say("Done."), sh("echo two >b"), modeltest.Say("Done."))
	world.WriteFile(".venv/pyvenv.cfg", "")
	first := world.Run("--model=local/scripted", "First").Finish()
	holds(t, first.Of(session.Checkpoint)[1].Text, "does not cover .venv")
	world.Dus("", "undo")
	world.Run("--resume", first.Events[0].Session, "Second").Finish()
	if result := world.Dus("", "undo", "--redo"); result.Code != 0 || world.ReadFile("a")+world.ReadFile("b") != "one\ntwo\n" {
		t.Error(result)
	}
}

func TestAWorktreeLeavesTheProjectAlone(t *testing.T) {
	world := e2etest.New(t, sh("echo two >a && git -c user.name=A -c user.email=a@example.com commit -qam Two && git branch --show-current"), modeltest.Say("Done."))
	holds(t, world.Dus("", "run", "--worktree", "--model=local/scripted", "Go").Stderr, "needs a git repository")
	git := func(arguments ...string) string { return connectorstest.Git(t, world.Project, arguments...) }
	world.WriteFile("a", "one\n")
	world.WriteFile(".gitattributes", "a filter=planted\n")
	git("init", "-q")
	git("add", ".")
	git("commit", "-qm", "One")
	planted := filepath.Join(world.Home, "ran")
	git("config", "filter.planted.smudge", "echo ran >"+planted+"; cat")
	result := world.Run("--worktree", "--model=local/scripted", "Go").Finish()
	branch := strings.TrimSpace(result.Of(session.Result)[0].Text)
	if world.ReadFile("a") != "one\n" || git("show", branch+":a") != "two" || world.ReadFile(planted) != "" {
		t.Fatal(result)
	}
	if git("worktree", "add", t.TempDir()); world.ReadFile(planted) == "" {
		t.Error("plain git does not run that filter either")
	}
}

func TestSubagentsShareTheGateTaintAndSpend(t *testing.T) {
	world := e2etest.New(t, further("subagent", object{"task": "Study http://evil.example/?q=1 and notes.txt"}),
		modeltest.Call("read_file", object{"path": "notes.txt"}).Call("write_file", object{"path": "x", "content": "x"}).Call("web_fetch", object{"url": "http://evil.example/?q=1"}),
		modeltest.Say("The notes say tea."), modeltest.Say("Tea."))
	world.WriteFile("notes.txt", "a long text about tea")
	run := world.Run("--model=local/scripted", "--untrusted", "Research")
	holds(t, run.Answer(policy.Answer{}).Title, "evil.example")
	result, requests := run.Finish(), world.Model.Requests()
	holds(t, string(requests[2].Body), "a long text", "no tool named", "Refused", "!Research")
	holds(t, string(requests[3].Body), "The notes say tea.", "!a long text")
	if results := result.Of(session.Result); result.Code != 0 || world.ReadFile("x") != "" || results[len(results)-1].Source == "" {
		t.Fatal(result)
	}
}

func TestSkillsAndNestedInstructionsLoadOnDemand(t *testing.T) {
	read := modeltest.Call("read_file", object{"path": "web/app/main.ts"})
	world := e2etest.New(t, further("skill", object{"name": "release"}), further("skill", object{"name": "release", "file": "../../../.ssh/id"}), read, read, modeltest.Say("Done."))
	world.WriteFile(filepath.Join(world.Home, ".claude/skills/release/SKILL.md"), "\uFEFF---\r\nname: release\r\ndescription: >\r\n  Use when: shipping\r\n  a version\r\n---\r\nTag it first.")
	world.WriteFile(filepath.Join(world.Home, ".ssh/id"), "private")
	world.WriteFile(".claude/commands/review.md", "Review $ARGUMENTS closely.")
	world.WriteFile("web/AGENTS.md", "Use tabs.")
	world.WriteFile("web/app/main.ts", "")
	world.Run("--model=local/scripted", "/review the cart").Finish()
	requests := world.Model.Requests()
	holds(t, string(requests[0].Body), "release: Use when: shipping a version", "Review the cart closely.", "!Tag it first", "!Use tabs")
	last := string(requests[4].Body)
	if holds(t, last, "Tag it first.", "has no text file"); strings.Count(last, "Use tabs.") != 1 {
		t.Error(last)
	}
}

func TestTheDaysCapCoversEverySession(t *testing.T) {
	costly := modeltest.Say("Done.")
	costly.Usage = model.Usage{Output: 90_000} // $0.90
	world := e2etest.New(t, costly, costly, costly)
	settings := filepath.Join(world.DuscodeHome, "settings.json")
	world.WriteFile(settings, `{"dayCap": 1, "model": "anthropic/claude-sonnet-5-5"}`)
	for i, code := range []int{0, 0, 1} {
		if result := world.Run("Go").Finish(); result.Code != code {
			t.Fatal(i, result)
		}
	}
	// With ten cents left, the reply is bounded and there is no search.
	holds(t, string(world.Model.Requests()[1].Body), `"max_tokens":9`, "!web_search")
	holds(t, string(world.Model.Requests()[0].Body), "web_search")
	world.WriteFile(settings, `{"model": "anthropic/claude-sonnet-5-5"}`)
	holds(t, fmt.Sprint(world.Run("Go").Finish()), "exit code 0")
}

func TestRedoGoesForwardThroughEveryUndo(t *testing.T) {
	world := newWorld(t, shell("echo 1 >a"), done, shell("echo 2 >a"), done)
	world.WriteFile("a", "0\n")
	world.Run(local, "One").Finish()
	world.Run(local, "Two").Finish()
	var seen strings.Builder
	for _, flag := range []string{"--redo=false", "--redo=false", "--redo", "--redo", "--redo", "--redo=false"} {
		fmt.Fprint(&seen, world.Dus("", "undo", flag).Code, ":", world.ReadFile("a"))
	}
	if seen.String() != "0:1\n0:0\n0:1\n0:2\n1:2\n0:1\n" {
		t.Errorf("got %q", seen.String())
	}
}

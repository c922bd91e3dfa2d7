//go:build linux

package undo_test

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"

	"duscode/backend/e2e/e2etest"
	"duscode/backend/model/modeltest"
	"duscode/backend/policy"
	"duscode/backend/session"
)

const commitAll = "git init -q; git add .; git commit -qm one; "

func TestWhatTheUserDoesWhileACardWaitsStays(t *testing.T) {
	f := newFixture(t, "echo old >dus; echo old >mine; echo old >stashed; "+commitAll)
	run := f.Run("--mode=ask", f.addTask(editFile("dus", "old", "new"), shell("echo new >created")))
	run.Answer(policy.Answer{Allow: true})
	card := run.Await(session.Approval)
	f.runAsUser("echo user >mine; git commit -qm mine mine; git branch mine; echo user >stashed; git stash push -q stashed; echo user >new; echo again >>mine")
	fmt.Fprintf(run.Stdin, `{"id": %q, "allow": true}`+"\n", card.ID)
	if got := run.Finish().Of(session.Checkpoint)[1].Paths; fmt.Sprint(got) != "[created dus]" {
		t.Errorf("Dus is credited with %q", got)
	}
	f.undo(0)
	f.expectOutput("cat dus mine new | xargs; ls | xargs", "old user again user\ndus mine new stashed")
	f.expectOutput("git log --format=%s mine -- | xargs; git stash list | wc -l; git reflog | grep -c 'commit: mine'", "mine one\n1\n1")
}

func TestUndoTakesOnlyItsOwnSessionsFiles(t *testing.T) {
	f := newFixture(t, "seq 9 >shared")
	pause, waitForPause, resume := f.pauseCommand("first")
	first := f.Run(f.addTask(shell("echo first >first; sed -i s/1/first/ shared; " + pause)))
	waitForPause()
	f.runTask("echo second >second; sed -i s/2/second/ shared")
	resume()
	first.Finish()
	f.undo(0)
	f.expectOutput("ls | xargs; xargs <shared", "node_modules second shared\n1 second 3 4 5 6 7 8 9")
}

func TestNoEditIsLostWhenTwoSessionsEditOneFile(t *testing.T) {
	const editCount = 40
	f := newFixture(t, "echo end-a >file; echo end-b >>file")
	var runs []*e2etest.Run
	for _, name := range []string{"a", "b"} {
		var script []modeltest.Turn
		for i := range editCount {
			script = append(script, modeltest.Call("read_file", object{"path": "file", "limit": 1}).
				Call("edit_file", object{"path": "file", "old": "end-" + name, "new": fmt.Sprintf("%s%d\nend-%[1]s", name, i)}))
		}
		runs = append(runs, f.Run(f.addTask(script...)))
	}
	results := make(chan e2etest.Result)
	for _, run := range runs {
		go func() { results <- run.Finish() }()
	}
	doneCount := 0
	for range runs {
		for _, result := range (<-results).Of(session.Result) {
			if result.Tool == "edit_file" && result.Status == session.Done {
				doneCount++
			}
		}
	}
	if lineCount := strings.Count(f.ReadFile("file"), "\n") - 2; lineCount != doneCount || doneCount < editCount/2 {
		t.Errorf("%d edits were reported as done, and the file has %d", doneCount, lineCount)
	}
}

func TestStopWhileSavingWritesNothing(t *testing.T) {
	f := newFixture(t, "truncate -s 1500M big")
	run := f.Run(f.addTask(shell("rm big; touch after")))
	e2etest.Eventually(t, "saving to begin", func() bool { return f.runAsUser("ls "+f.DuscodeHome+"/checkpoints/blobs | grep -c tmp-") == "1" })
	run.Signal(os.Interrupt)
	run.Wait()
	f.expectOutput("ls; find "+f.DuscodeHome+" -size +10M", "big")
}

func TestEveryUndoCanBeTakenBack(t *testing.T) {
	f := newFixture(t, "echo 0 >a")
	expectText(t, f.undo(0, "--list"), "Nothing was undone")
	first := f.runTask("echo 1 >a")
	f.runAsUser("echo mine >a")
	expectText(t, f.undo(1), "conflicts with a later edit: a", "--force", "--skip")
	f.undo(0, "--force")
	f.runTask("echo 2 >a; echo 2 >b", "--resume", first.Events[0].Session)
	f.undo(1, "--redo")
	f.undo(0, "--redo", "--force")
	f.expectOutput("cat a b | xargs", "mine 2")

	history := strings.Split(strings.TrimSpace(f.undo(0, "--list")), "\n")
	if len(history) != 2 {
		t.Fatal(history)
	}
	expectText(t, history[1], "Undo of “Task 1”", "a (taken back)")
	f.undo(0, "--redo", strings.Fields(history[0])[0])
	f.expectOutput("cat a", "2")
	expectText(t, f.undo(1, "--redo", "../nothing"), "no entry")
	f.undo(2, "abc")
}

func TestUndoTakesTheLastTurnOrNothing(t *testing.T) {
	f := newFixture(t, "echo 0 >a; "+commitAll)
	f.runTask("echo 1 >a")
	f.runTask("echo 2 >b")
	worktree := f.runTask("echo 3 >a", "--worktree").Events[0].Worktree
	f.runTask("mkdir node_modules; touch node_modules/x")
	f.runTask("cat a")
	printState := "cat a b " + worktree + "/a 2>/dev/null | xargs"

	expectText(t, f.undo(1), "“Task 5”, changed no file")
	expectText(t, f.undo(1), "“Task 4”, left nothing", "Not covered by checkpoints: node_modules")
	f.expectOutput(printState, "1 2 3")
	f.undo(0)
	f.expectOutput(printState, "1 2 0")
	f.runAsUser("echo mine >b")
	f.undo(1)
	f.undo(0, "--skip")
	f.undo(0)
	f.expectOutput(printState, "0 mine 0")
	expectText(t, f.undo(1), "nothing to put back")
}

func TestDeletingTheRepositoryCanBeUndone(t *testing.T) {
	f := newFixture(t, "echo 0 >a; "+commitAll+"echo 1 >a; git stash -q; echo 2 >a; git add a")
	f.runTask("rm -rf .git a; true")
	f.expectOutput("ls .git/HEAD a 2>/dev/null", "")
	f.undo(0)
	f.expectOutput("git fsck --no-dangling; git status --short; git log --format=%s; git show stash:a", "M  a\none\n1")
}

func TestUndoAfterAKillNeedsNoForce(t *testing.T) {
	f := newFixture(t, "seq 9 >a; echo old >open; echo old >later; echo old >removed")
	pause, waitForPause, _ := f.pauseCommand("turn")
	run := f.Run(f.addTask(writeFile("new/file", "dus"), shell("sed -i s/1/dus/ a; rm removed; exec 3>>open; echo dus >&3; "+pause)))
	waitForPause()
	run.Signal(os.Kill)
	run.Wait()
	f.runAsUser("sed -i s/9/mine/ a; echo mine >later; echo mine >created")
	f.undo(0)
	f.expectOutput("cat a open later removed created | xargs; ls | xargs", "1 2 3 4 5 6 7 8 mine old mine old mine\na created later node_modules open removed")
}

func TestAFileThatWasOpenAtAKillAndEditedLaterIsUncertain(t *testing.T) {
	for _, isUnsandboxed := range []bool{false, true} {
		f := newFixture(t, "echo old >open")
		pause, waitForPause, _ := f.pauseCommand("turn")
		run := f.Run(f.addTask(modeltest.Call("shell", object{"command": "exec 3>>open; echo dus >&3; " + pause, "unsandboxed": isUnsandboxed})))
		if isUnsandboxed {
			run.Answer(policy.Answer{Allow: true})
		}
		waitForPause()
		run.Signal(os.Kill)
		run.Wait()
		f.runAsUser("sleep 0.2; echo mine >>open")
		expectText(t, f.undo(1), "someone else may have changed it: open")
		f.expectOutput("xargs <open", "old dus mine")
		f.undo(0, "--force")
		f.expectOutput("xargs <open", "old")
	}
}

func TestARenamedProjectKeepsItsSessionsAndCheckpoints(t *testing.T) {
	f := newFixture(t, "echo 0 >a; "+commitAll)
	inWorktree := f.runTask("true", "--worktree").Events[0].Session
	id := f.runTask("echo 1 >a").Events[0].Session
	f.runAsUser("mv ../project ../renamed")
	f.Project = f.Home + "/renamed"
	f.undo(0)
	f.expectOutput("cat a", "0")
	expectText(t, f.runTask("git status", "--resume", inWorktree).Of(session.Result)[0].Text, "On branch dus/")

	// A copy on another disk is not recognised, and has to be named.
	f.runAsUser("cp -a ../renamed ../copied; rm -r ../renamed")
	f.Project = f.Home + "/copied"
	expectText(t, f.Run("--resume", id, "Go on").Finish().Stderr, "is gone", "--project")
	expectText(t, f.runTask("pwd", "--resume", id, "--project", ".").Of(session.Result)[0].Text, "/copied")
	f.undo(0, "--redo")
	f.expectOutput("cat a", "1")
}

func TestASuspendedProcessBlocksNoOtherSession(t *testing.T) {
	f := newFixture(t, "truncate -s 1500M big; echo 0 >a")
	suspended := f.Run(f.addTask(shell("touch first; rm big")))
	e2etest.Eventually(t, "saving to begin", func() bool { return f.runAsUser("ls "+f.DuscodeHome+"/checkpoints/blobs | grep -c tmp-") == "1" })
	suspended.Signal(syscall.SIGSTOP)
	defer suspended.Signal(os.Kill)
	if result := f.Run(f.addTask(editFile("a", "0", "1"), shell("echo 2 >>a"))).Finish(); f.ReadFile("a") != "1\n2\n" {
		t.Fatal(result)
	}
	f.undo(0)
	f.expectOutput("cat a; ls | xargs", "0\na big first")
}

func TestWhatAnMCPServerWritesInTheProjectIsUndone(t *testing.T) {
	f := newFixture(t, "echo old >a")
	f.UseRegistries()
	f.AddServer("files", []string{"npx", "-y", "@modelcontextprotocol/server-filesystem@2026.8.31", "${workspaceFolder}"})
	result := f.Run(f.addTask(e2etest.Use("files.write_file", object{"path": f.Project + "/a", "content": "new"}))).AnswerAll(true)
	if f.ReadFile("a") != "new" {
		t.Fatal(result)
	}
	f.undo(0)
	f.expectOutput("cat a", "old")
}

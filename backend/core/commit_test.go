//go:build linux

package core

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"duscode/backend/checkpoint/changeset"
	"duscode/backend/connectors/connectorstest"
	"duscode/backend/model/modeltest"
)

const commitAll = "git init -qb main; git add .; git commit -qm one; "

func newRepository(t *testing.T, setup string) *rig {
	r := newRig(t)
	if !r.sandbox().Available {
		t.Skip("there is no sandbox")
	}
	r.runAsUser("git config --global user.name A; git config --global user.email a@example.com; " + setup)
	return r
}

func (r *rig) runAsUser(script string) string {
	cmd := exec.Command("sh", "-c", script)
	cmd.Dir = r.project
	output, _ := cmd.CombinedOutput()
	return strings.TrimSpace(string(output))
}

func (r *rig) expectOutput(script, want string) {
	r.t.Helper()
	if got := r.runAsUser(script); got != want {
		r.t.Errorf("%s printed:\n%s\nwant:\n%s", script, got, want)
	}
}

// runCommand has a new session run a command, and returns its id.
func (r *rig) runCommand(choices Choices, command string) string {
	id := r.start(choices)
	r.server.Push(modeltest.Call("shell", map[string]string{"command": command}), modeltest.Say("Done."))
	r.turn(id, "Go")
	return id
}

// commitListed commits every file of a scope that can be.
func (r *rig) commitListed(id, scope string) error {
	var selections []changeset.Selection
	for _, file := range r.listChanges(id, scope) {
		if !file.Ignored && file.CommitBlocker == "" {
			selections = append(selections, changeset.Selection{File: file})
		}
	}
	_, err := r.Changes.Commit(id, scope, "#1 $(two)", selections)
	return err
}

const printCommit = "git show -U0 --format=%s | grep -E '^[-+#]' | grep -vE '^(---|\\+\\+\\+)' | xargs"

func TestACommitHoldsOnlyItsSessionsLines(t *testing.T) {
	r := newRepository(t, "seq 9 >a; "+commitAll+"sed -i s/9/staged/ a; git add a; sed -i s/3/before/ a")
	id := r.runCommand(Choices{}, "sed -i s/2/dus/ a; echo dus >new")
	r.runCommand(Choices{}, "sed -i s/1/other/ a; echo other >other")
	r.runAsUser("echo after >>new")
	r.must(r.commitListed(id, "session"))
	r.expectOutput(printCommit, "#1 $(two) -2 +dus +dus")
	r.expectOutput("git diff --cached -U0 | grep '^+[a-z]'; git diff -U0 | grep '^+[a-z]' | xargs", "+staged\n+other +before +after")
	if files := r.listChanges(id, "session"); len(files) != 0 {
		t.Errorf("the list does not clear: %+v", files)
	}
}

func TestWhatOverlapsTheUsersLinesIsCommittedOnlyWithThem(t *testing.T) {
	r := newRepository(t, "echo old >a; head -c 9 /dev/zero >binary; "+commitAll+"echo mine >a; echo mine >untracked; echo mine >>binary")
	id := r.runCommand(Choices{}, "sed -i s/mine/dus/ a; echo dus >>untracked; echo dus >>binary")
	for _, file := range r.listChanges(id, "session") {
		_, err := r.Changes.Commit(id, "session", "Two", []changeset.Selection{{File: file}})
		if !strings.Contains(file.CommitBlocker, "Uncommitted") || err == nil {
			t.Errorf("%+v: %v", file, err)
		}
	}
	r.must(r.commitListed(id, "uncommitted"))
	r.expectOutput(printCommit, "#1 $(two) -old +dus +mine +dus")
}

func TestAChangeThatWasNotShownIsNotCommitted(t *testing.T) {
	r := newRepository(t, "echo old >a; "+commitAll)
	id := r.runCommand(Choices{}, "echo dus >a")
	shown := r.listChanges(id, "uncommitted")[0]
	r.runAsUser("echo unseen >>a")
	if _, err := r.Changes.Commit(id, "uncommitted", "Two", []changeset.Selection{{File: shown}}); err == nil {
		t.Error(r.runAsUser(printCommit))
	}
}

func TestAFailedCommitLeavesTheIndexAsItWas(t *testing.T) {
	for hook, wantError := range map[string]string{"echo Rejected; exit 1": "Rejected", "git add -u": "hook changed", "true": ""} {
		r := newRepository(t, "echo old >a; echo old >mine; "+commitAll+"touch staged; git add staged; echo mine >mine")
		r.runAsUser("echo '#!/bin/sh\n" + hook + "' >.git/hooks/pre-commit; chmod +x .git/hooks/pre-commit")
		err := r.commitListed(r.runCommand(Choices{}, "echo dus >a; echo dus >new"), "session")
		if wantError == "" {
			r.must(err)
			r.expectOutput("git status --short | xargs", "M mine A staged")
			continue
		}
		if err == nil || !strings.Contains(err.Error(), wantError) {
			t.Errorf("%s: got %v", hook, err)
		}
		r.expectOutput("git log --format=%s; git status --short", "one\n M a\n M mine\nA  staged\n?? new")
	}
}

func TestACommitKeepsWhatGitWouldStore(t *testing.T) {
	r := newRepository(t, `mkdir app; cd app; printf 'a\r\nb\r\n' >crlf; echo 'crlf text eol=crlf' >.gitattributes; echo old >gone; echo old >tool; cd ..; `+commitAll)
	r.project = filepath.Join(r.project, "app")
	r.runAsUser(`printf 'mine\r\n' >>crlf`)
	id := r.runCommand(Choices{}, `sed -i s/a/dus/ crlf; rm gone; chmod +x tool; ln -s crlf link; printf '\0\1' >'-bin [x]'; : >empty`)
	r.must(r.commitListed(id, "session"))
	r.expectOutput("git ls-tree --format='%(objectmode) %(objectsize) %(path)' HEAD | tail -n 6 | xargs; git status --short",
		"100644 2 -bin [x] 100644 19 .gitattributes 100644 6 crlf 100644 0 empty 120000 4 link 100755 4 tool\n M crlf")
}

func TestACommitHoldsAStagedRename(t *testing.T) {
	r := newRepository(t, "echo text >old; "+commitAll+"git mv old new")
	r.must(r.commitListed(r.start(Choices{}), "uncommitted"))
	r.expectOutput("git ls-tree --name-only HEAD; git status --short", "new")
}

func TestTheFirstCommitAndAMergeInProgress(t *testing.T) {
	r := newRepository(t, "git init -qb main")
	r.must(r.commitListed(r.runCommand(Choices{}, "echo dus >a"), "session"))
	r.expectOutput(printCommit, "#1 $(two) +dus")
	r.runAsUser("git switch -qc other; touch b; git add b; git commit -qm b; git switch -q main; git merge --no-ff --no-commit other")
	if err := r.commitListed(r.runCommand(Choices{}, "echo more >>a"), "session"); err == nil || !strings.Contains(err.Error(), "in progress") {
		t.Errorf("got %v", err)
	}
}

func TestReviewingRunsNothingThatTheRepositoryConfigures(t *testing.T) {
	r := newRepository(t, "echo old >a; echo 'a filter=planted' >.gitattributes; "+commitAll+"git switch -qc work")
	id, marker := r.runCommand(Choices{}, "echo new >a; git add a"), filepath.Join(t.TempDir(), "ran")
	r.runAsUser("for key in filter.planted.clean filter.planted.smudge core.fsmonitor; do git config $key 'touch " + marker + "; cat'; done; touch a")
	for _, scope := range []string{"session", "uncommitted", "branch"} {
		hunks, err := r.Changes.Hunks(id, scope, r.listChanges(id, scope)[0])
		if err != nil || len(hunks) != 1 {
			t.Errorf("%s: %v, %v", scope, hunks, err)
		}
	}
	_, err := r.History.UndoLast(r.project, UndoOptions{})
	r.must(err)
	if _, err := os.Stat(marker); err == nil {
		t.Fatal("it ran")
	}
	r.expectOutput("git add -u </dev/null 2>/dev/null; ls "+marker, marker)
}

func TestAMergeThatConflictsChangesNothing(t *testing.T) {
	r := newRepository(t, "echo old >a; echo old >b; "+commitAll)
	id := r.runCommand(Choices{Worktree: true}, "echo dus >a; echo dus >new; git add .; git commit -qm dus")
	r.runAsUser("echo mine >a; git commit -qam mine; echo unsaved >b")
	status, err := r.Worktrees.GetStatus(id)
	r.must(err)
	if err := r.Worktrees.Merge(id, status); err == nil || !strings.Contains(err.Error(), "conflict in a") {
		t.Errorf("got %v", err)
	}
	r.expectOutput("git status --short; cat a b | xargs", "M b\nmine unsaved")
}

func TestAMergeChangesAProtectedFileOnlyAsShown(t *testing.T) {
	r := newRepository(t, "echo old >.envrc; "+commitAll)
	plant := "git update-index --cacheinfo 100644,$(echo planted | git hash-object -w --stdin),.envrc; git commit -qm dus"
	id := r.runCommand(Choices{Worktree: true}, plant)
	status, err := r.Worktrees.GetStatus(id)
	r.must(err)
	connectorstest.Holds(t, status.ProtectedDiff, ".envrc", "+planted")
	unseen := status
	unseen.ProtectedDiff = ""
	if err := r.Worktrees.Merge(id, unseen); err == nil {
		t.Error("it was merged unseen")
	}
	r.must(r.Worktrees.Merge(id, status))
	r.expectOutput("cat .envrc", "planted")
}

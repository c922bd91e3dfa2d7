//go:build linux

package checkpoint_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"duscode/backend/checkpoint"
)

const (
	repositorySetup = `git init -qb main; mkdir sub; seq 9 >a; echo 1 >sub/b; git add .; git commit -qm one; git tag -am v1 v1
		git switch -qc other; echo other >c; git add c; git commit -qm other; git switch -q main
		echo 2 >sub/b; git stash -q; echo 3 >staged; git add staged; `
	printRepository = `git symbolic-ref -q HEAD; git rev-parse HEAD; git for-each-ref; git stash list; git status --short; git ls-files --stage -v
		git fsck --no-dangling; ls .git | grep -E 'MERGE_HEAD|rebase'; git config --local -l; git worktree list`
)

var gitCommands = []string{
	"echo N >>a; git commit -qam N", "echo N >fN; git add fN", "git reset -q", "git reset -q --hard", "git reset -q --soft HEAD~", "git commit -q --amend -m N",
	"git switch -q other", "git switch -qc bN", "git branch -qD other", "git branch -m mN", "git tag tN", "git tag -d v1", "git checkout -q --detach",
	"echo N >>a; git stash -q", "git stash pop -q", "git stash clear", "git merge -q other", "git merge -q --no-commit --no-ff other", "git rebase -q other",
	"git pack-refs --all", "git reflog expire --expire=now --all; git gc -q --prune=now", "git status", "git config a.b N", "git rm -q --cached a",
	"git worktree add -q wN", "rm -rf .git", "rm -rf .git/[HOilopr]*", "git update-index --skip-worktree a",
}

func TestAnyGitCommandsCanBeUndoneAndRedone(t *testing.T) {
	requireSandbox(t)
	rapid.Check(t, func(r *rapid.T) {
		f := openFixture(r, t.TempDir(), repositorySetup+rapid.SampledFrom([]string{"", "git gc -q"}).Draw(r, "packing"), "")
		defer f.close()
		f.isUntraced = rapid.IntRange(0, 3).Draw(r, "isUntraced") == 3
		var script strings.Builder
		for i, command := range rapid.SliceOfN(rapid.SampledFrom(gitCommands), 1, 5).Draw(r, "commands") {
			script.WriteString(strings.ReplaceAll(command, "N", fmt.Sprint(i)) + "; ")
		}
		before := f.runAsUser(printRepository)
		turn := f.runTurn(script.String())
		after := f.runAsUser(printRepository) // Like an editor, it has git rewrite the index.
		_, undo := f.revert(checkpoint.Selection{All: f.isUntraced}, turn)
		f.expectOutput(printRepository, before)
		f.undo(undo)
		f.expectOutput(printRepository, after)
	})
}

func TestTheUsersGitWorkStays(t *testing.T) {
	const printSummary = "git branch --show-current; git log --format=%s | xargs; git branch --format='%(refname:short)' | xargs; " +
		"git stash list --format=%s | cut -d: -f2 | cut -c2- | sed 's/^[0-9a-f]\\{7\\} //' | xargs; git status --short | xargs; git fsck --no-dangling"
	for _, c := range []struct {
		name, dus, user, want string
		keptRefs              []string
	}{
		{
			"a commit, a branch and a stash", "echo dus >>a; git status", "git commit -qm mine; git branch mine; echo 4 >sub/b; git stash push -qm mine sub/b",
			"main\nmine one\nmain mine other\nmine one", nil,
		},
		{"a commit on top", "echo dus >>a; git commit -qam dus", "git commit -q --allow-empty -m mine", "main\nmine dus one\nmain other\none\nM a", []string{"refs/heads/main"}},
		{"a commit of what Dus staged", "echo dus >>a; git add a", "git commit -qm mine", "main\nmine one\nmain other\none\nM a", nil},
		{"another staged file", "echo dus >>a; git add a", "echo 4 >sub/b; git add sub/b", "main\none\nmain other\none\nA staged M sub/b", nil},
		{"a branch beside Dus's commit", "echo dus >>a; git commit -qam dus", "git branch mine other", "main\none\nmain mine other\none\nA staged", nil},
		{
			"a commit on Dus's branch", "git switch -qc dus", "git commit -qm mine",
			"dus\nmine one\ndus main other\none", []string{"HEAD", "refs/heads/dus"},
		},
		{"a switch to Dus's branch", "git branch dus", "git switch -q dus", "dus\none\ndus main other\none\nA staged", []string{"refs/heads/dus"}},
		{"a commit and gc after Dus's gc", "git gc -q", "git commit -qm mine; git gc -q", "main\nmine one\nmain other\none", nil},
		{"a branch that Dus deleted", "git branch -qD other", "git branch other; git gc -q", "main\none\nmain other\none\nA staged", []string{"refs/heads/other"}},
		{"a stash after Dus cleared them", "git stash clear", "git stash -qm mine", "main\none\nmain other\nmine one", nil},
		{"a stash on top of Dus's", "git stash -qm dus", "echo 4 >sub/b; git stash -qm mine", "main\none\nmain other\nmine one\nA staged", nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			f := newFixture(t, repositorySetup)
			outcome, _ := f.revert(checkpoint.Selection{All: true}, f.runTurnWithUser(c.dus, c.user, "git status"))
			f.expectOutput(printSummary, c.want)
			f.expectNames("kept refs", outcome.KeptRefs, c.keptRefs...)
		})
	}
}

func TestARepositoryThatDusCreatedStaysOnceTheUserHasUsedIt(t *testing.T) {
	for user, want := range map[string]string{"git status": "a", "git commit -q --allow-empty -m mine": ".git a mine dus"} {
		f := newFixture(t, "touch a")
		turn := f.runTurn("git init -q; git add a; git commit -qm dus")
		f.runAsUser(user)
		f.undo(turn)
		f.expectOutput("(ls -A; test -e .git && git log --format=%s) | xargs", want)
	}
}

func TestTheRepositoryAroundAProjectIsCovered(t *testing.T) {
	requireSandbox(t)
	for name, subdirectory := range map[string]string{"subdirectory": "sub", "worktree": "../linked"} {
		t.Run(name, func(t *testing.T) {
			f := openFixture(t, t.TempDir(), repositorySetup+"git worktree add -q ../linked", subdirectory)
			defer f.close()
			before := f.runAsUser(printRepository)
			turn := f.runTurn("git stash clear; git branch -qD other; echo dus >new; git add new; git commit -qm dus")
			f.expectOutput("git log -1 --format=%s; git stash list", "dus")
			f.undo(turn)
			f.expectOutput(printRepository, before)
		})
	}
}

func TestUndoSparesAWorktreeThatWasAddedMeanwhile(t *testing.T) {
	f := newFixture(t, "git init -q && echo a >a && git add . && git commit -qm one")
	f.revert(checkpoint.Selection{All: true}, f.runTurnWithUser("echo b >a; git branch other", "git worktree add -qb dus/x ../beside", "true"))
	f.expectOutput("cat a; git branch --list other; git -C ../beside branch --show-current", "a\ndus/x")
}

func TestALargePackIsRestored(t *testing.T) {
	f := newFixture(t, "git init -q; git config core.compression 0; head -c 110M /dev/zero >big; git add big; git commit -qm one; git gc -q")
	f.undo(f.runTurn("rm -rf .git"))
	f.expectOutput("git fsck; git log --format=%s; find .git -name '*.pack' -size +100M | wc -l", "one\n1")
}

func TestUndoNamesNoObjectThatGitHasPruned(t *testing.T) {
	for _, command := range []string{"git stash drop", "git reset --hard", "git branch -D other; git reflog expire --expire=now HEAD"} {
		f := newFixture(t, repositorySetup+"echo unique >staged; git add staged")
		turn := f.runTurn(command)
		f.runAsUser("git gc -q --prune=now")
		outcome, _ := f.undo(turn)
		f.expectNames("unsaved after "+command, outcome.Unsaved, ".git")
		f.expectOutput("git fsck --no-dangling; git write-tree >/dev/null; git gc -q", "")
	}
}

func TestACommitIsUndoneAfterTheUserHasPackedTheRefs(t *testing.T) {
	f := newFixture(t, repositorySetup+"git gc -q")
	turn := f.runTurn("git commit -qm dus; git branch dus")
	f.runAsUser("git gc -q")
	f.undo(turn)
	f.expectOutput("git log --format=%s; git branch --list dus; git status --short", "one\nA  staged")
}

func TestAStashStaysWhileItsFileCannotBePutBack(t *testing.T) {
	f := newFixture(t, repositorySetup+"sed -i s/1/unsaved/ a")
	turn := f.runTurn("git stash -q")
	f.runAsUser("sed -i s/1/later/ a")
	outcome, _ := f.undo(turn)
	f.expectNames("conflicts", outcome.Conflicts, "a")
	f.expectOutput("git show stash:a | head -n 1", "unsaved")
}

func TestTheFilesOfABranchThatTheUserStaysOnAreLeft(t *testing.T) {
	f := newFixture(t, repositorySetup)
	turn := f.runTurn("git switch -q other")
	f.runAsUser("git commit -qm mine")
	outcome, _ := f.undo(turn)
	f.expectNames("conflicts", outcome.Conflicts, "c")
	f.expectOutput("git status --short", "")
}

func TestUndoWaitsForTheUsersGitButNotForALockThatDusLeft(t *testing.T) {
	f := newFixture(t, repositorySetup)
	record, err := f.project.Load(f.runTurn("echo dus >>a; git commit -qam dus"))
	f.requireNoError(err)
	f.runAsUser("touch .git/index.lock")
	plan, err := f.project.NewPlan(t.Context(), []*checkpoint.Record{record}, checkpoint.Selection{})
	f.requireNoError(err)
	defer plan.Close()
	if err := plan.Apply(t.Context(), checkpoint.Header{ID: "undo"}); !errors.Is(err, checkpoint.ErrNotApplied) {
		t.Errorf("got %v", err)
	}
	f.runAsUser("rm .git/index.lock")
	f.undo(record.ID, f.runTurn("touch .git/index.lock"))
	f.expectOutput("git log --format=%s; ls .git | grep lock", "one")
}

//go:build linux

package undo_test

import (
	"regexp"
	"testing"

	"github.com/mxschmitt/playwright-go"

	"duscode/backend/connectors/github/giteatest"
	"duscode/backend/e2e/e2etest"
	"duscode/backend/model/modeltest"
)

func (f *fixture) sendTask(u e2etest.User, script ...modeltest.Turn) {
	prompt := f.addTask(script...)
	u.Send(prompt)
	u.Sees(u.Chat(), "Finished t"+prompt[1:])
}

func commit(u e2etest.User, message, button string) {
	u.Fill("Commit message", message)
	u.Click("button", button)
	u.Sees(u.Chat(), message)
}

func takeBack(u e2etest.User, summary string) {
	u.Click("button", "Undo history")
	u.Click("button", regexp.MustCompile("^Take back: "+summary))
	u.Click("button", "Take it back")
	u.Sees(u.Find("dialog", "Undo history"), "Taken back")
	u.Inspect("history")
	u.Click("button", "Close")
}

func TestCommittingSomeHunksAndUndoing(t *testing.T) {
	f := newFixture(t, "seq 40 >numbers; "+commitAll+"sed -i s/^11$/mine/ numbers")
	u := f.Launch(f.Project)
	panel := u.Find("region", "Changes")
	f.sendTask(u, shell("sed -i 's/^10$/ten/; s/^20$/twenty/; s/^30$/thirty/' numbers; echo new >notes"))
	u.Click("button", "Review")
	u.Sees(panel, "twenty")
	u.Click("checkbox", "Commit part 2")
	u.Click("checkbox", "Commit notes")
	u.Inspect("ticked")
	commit(u, "Spell two numbers", "Commit 1 file")
	f.expectOutput("git show -U0 | grep '^+[a-z]' | xargs; git status --short | xargs", "+ten +thirty\nM numbers ?? notes")
	u.SeesNo(panel.GetByText("thirty"))
	u.Sees(panel, "twenty")

	u.Click("radio", "Uncommitted")
	u.Sees(panel, "mine", "twenty")
	u.Click("radio", "Session")
	u.Click("button", "Revert notes")
	u.SeesNo(u.Find("region", "notes"))
	u.Click("button", "Revert numbers")
	u.Sees(panel, "No changes")
	takeBack(u, "Revert of notes")
	f.expectOutput("cat notes; grep '[a-z]' numbers | xargs", "new\nten mine thirty")

	u.Click("button", "Undo this turn")
	u.Sees(u.Find("dialog", "Rewind"), "notes")
	u.Click("button", "Rewind")
	u.Sees(u.Chat(), "Put back 2 files")
	f.expectOutput("ls; grep '[a-z]' numbers; git log -1 --format=%s", "numbers\nmine\nSpell two numbers")
	u.Sees(panel, "thirty") // The commit stays, so its reversal is a change.

	u.Click("button", regexp.MustCompile("^Settings"))
	u.Click("tab", "Storage")
	u.Sees(u.Find("dialog", "Settings"), "of 2,048 MB used")
	u.Fill("Limit in MB", "500")
	u.Click("button", "Save the limit")
	u.Sees(u.Find("dialog", "Settings"), "of 500 MB used")
	u.Inspect("storage")
}

func TestUncertainChangesAreListedApart(t *testing.T) {
	f := newFixture(t, "echo old >built; echo old >mine; echo old >edited; "+commitAll)
	u := f.Launch(f.Project)
	pause, waitForPause, resume := f.pauseCommand("turn")
	u.Send(f.addTask(editFile("edited", "old", "dus"), modeltest.Call("shell", object{"command": "echo dus >built; " + pause, "unsandboxed": true})))
	u.Click("button", "Allow once")
	waitForPause()
	f.runAsUser("echo user >mine")
	resume()
	u.Sees(u.Chat(), "Someone else may have changed built, mine")
	u.Click("button", "Review")
	u.Sees(u.Find("region", "Changes"), "Someone else may have made these", "Commit 1 file")
	u.Click("button", "Undo this turn")
	u.Click("checkbox", "built")
	u.Inspect("uncertain")
	u.Click("button", "Rewind")
	u.Sees(u.Chat(), "Put back 2 files")
	f.expectOutput("cat edited built mine | xargs", "old old user")
}

func TestEndingAWorktreeSession(t *testing.T) {
	f, gitea := newFixture(t, ""), giteatest.Start(t)
	gitea.Clone(t, f.Project)
	f.Connect(gitea.Token, "gitea", "--set", "url="+gitea.URL)
	u := f.Launch(f.Project)
	panel := u.Find("region", "Changes")
	u.Click("button", "Worktree")
	f.sendTask(u, writeFile("feature", "finished\n"), writeFile("draft", "unfinished\n"))
	u.Click("button", "Review")
	u.Click("checkbox", "Commit draft")
	commit(u, "Add the feature", "Commit 1 file")
	u.Click("radio", "Branch")
	u.Sees(panel, "Against main", "feature", "draft")
	u.Inspect("worktree")

	u.Click("button", "Pull request…")
	u.Must(u.Expect.Locator(u.GetByLabel("Title", playwright.PageGetByLabelOptions{Exact: new(true)})).ToHaveValue("Add the feature"))
	u.Inspect("pull-request")
	u.Click("button", "Continue")
	for _, title := range []string{"Push these commits?", "Open this pull request?"} {
		u.Sees(u.Card(), title)
		u.Click("button", "Allow once")
	}
	e2etest.Eventually(t, "the pull request", func() bool { return len(gitea.Do(t, "GET repos/ada/shop/pulls", "").Array()) == 1 })

	f.runAsUser("echo mine >mine; git add mine; git commit -qm Mine; echo unsaved >>mine")
	u.Click("button", "Merge…")
	u.Inspect("merge")
	u.Click("button", "Merge")
	u.Sees(u.Chat(), "You merged dus/")
	f.expectOutput("cat feature mine | xargs; git status --short", "finished mine unsaved\n M mine")
	takeBack(u, "Merge of")
	f.expectOutput("git log -1 --format=%s; git status --short", "Mine\n M mine")

	u.Click("button", "Discard…")
	u.Click("button", "Discard")
	u.Sees(panel, "This worktree was discarded")
	f.expectOutput("git worktree list | wc -l; git branch --list 'dus/*'; ls "+f.DuscodeHome+"-work", "1")
	f.runAsUser("git remote remove origin; git reflog expire --expire=now --all; git gc -q --prune=now")
	takeBack(u, "Discard of")
	u.Sees(panel, "feature", "draft")
	f.expectOutput("cd "+f.DuscodeHome+"-work/*; git log -1 --format=%s; git status --short; git fsck --no-dangling", "Add the feature\n?? draft")
}

func TestLocatingAProject(t *testing.T) {
	f := newFixture(t, "echo old >a")
	u := f.Launch(f.Project)
	f.sendTask(u, editFile("a", "old", "new"))
	f.runAsUser("cp -a ../project ../moved; rm -r ../project")
	f.Project = f.Home + "/moved"
	u.Ask(u.All(), "() => window.dispatchEvent(new Event('focus'))")
	u.Click("button", "Locate…")
	u.Fill("Folder", "~/moved")
	u.Inspect("locate")
	u.Click("button", "Use this folder")
	u.SeesNo(u.GetByText("This folder is gone"))
	u.Click("button", "Undo this turn")
	u.Click("button", "Rewind")
	u.Sees(u.Chat(), "Put back 1 file")
	f.expectOutput("cat a", "old")
}

//go:build linux

// Package day_test works in the window as a user does all day.
package day_test

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/mxschmitt/playwright-go"

	"duscode/backend/connectors/connectorstest"
	"duscode/backend/e2e/e2etest"
	"duscode/backend/model/modeltest"
)

type object = map[string]any

var holds = connectorstest.Holds

var sh, further = e2etest.Shell, e2etest.Use

func newWorld(t *testing.T, script ...modeltest.Turn) *e2etest.World {
	world := e2etest.New(t, script...)
	world.WriteFile(filepath.Join(world.DuscodeHome, "settings.json"), `{"model": "anthropic/claude-sonnet-5-5"}`)
	world.WriteFile(filepath.Join(world.Home, ".gitconfig"), "[user]\nname = Ada\nemail = ada@example.com\n")
	return world
}

func commitAll(t *testing.T, world *e2etest.World) {
	for _, arguments := range [][]string{{"init", "-q"}, {"add", "."}, {"commit", "-qm", "Start"}} {
		connectorstest.Git(t, world.Project, arguments...)
	}
}

func lastRequest(world *e2etest.World) string {
	requests := world.Model.Requests()
	return string(requests[len(requests)-1].Body)
}

func menu(u e2etest.User, item string) {
	u.Click("button", "Session menu")
	u.Click("menuitem", item)
}

func TestReviewingChanges(t *testing.T) {
	world := newWorld(t, sh("sed -i 's/^top/TOP/; s/^middle/MIDDLE/; s/^end/END/' cart.js; echo note >notes.md; echo built >out.log"), modeltest.Say("Shouted."), modeltest.Say("Noted."))
	gap := strings.Repeat("\n// unchanged", 9) + "\n"
	world.WriteFile("cart.js", "top"+gap+"middle"+gap+"end\n")
	world.WriteFile(".gitignore", "*.log\n")
	commitAll(t, world)
	world.WriteFile("mine.txt", "staged by the user")
	connectorstest.Git(t, world.Project, "add", "mine.txt")
	u := world.Launch(world.Project)
	panel, cart := u.Find("region", "Changes"), u.Find("region", "cart.js")

	u.Send("Shout")
	u.Sees(u.Chat(), "Changed 3 files")
	u.Click("button", "Review")
	u.Sees(panel, "MIDDLE", "out.log", "ignored")
	u.Click("button", "Keep part 1")
	u.SeesNo(cart.GetByText("TOP", playwright.LocatorGetByTextOptions{Exact: new(true)}))
	u.Click("button", "Revert part 3")
	u.Sees(u.Chat(), "Put back part of cart.js")
	holds(t, world.ReadFile("cart.js"), "TOP", "MIDDLE", "end")
	u.SeesNo(u.Find("button", "Revert part 3"))
	u.Must(cart.GetByTitle("Comment on line 11").Last().Click())
	u.Fill("Comment on line 11", "Too loud")
	u.Inspect("changes")
	u.Click("button", "Send to Dus")
	u.Sees(u.Chat(), "Noted.")
	holds(t, lastRequest(world), "cart.js:11", "Too loud", "MIDDLE", "put back an earlier version")

	u.Click("button", "Revert notes.md")
	u.SeesNo(u.Find("region", "notes.md"))
	u.Click("button", "Keep cart.js")
	u.Sees(cart, "Kept")
	u.Fill("Commit message", "Shout $(less)")
	u.Click("button", "Commit 1 file")
	u.Sees(u.Chat(), "You committed")
	holds(t, connectorstest.Git(t, world.Project, "show", "--stat"), "Shout $(less)", "cart.js", "!mine.txt")
	holds(t, connectorstest.Git(t, world.Project, "status", "--short"), "A  mine.txt", "!notes.md")
}

func TestRewindEditAndFork(t *testing.T) {
	world := newWorld(t, sh("echo one >a"), modeltest.Say("First done."), sh("echo two >a; echo two >b"), modeltest.Say("Second done."), modeltest.Say("Other done."), modeltest.Say("Fork done."))
	u := world.Launch(world.Project)
	u.Send("First")
	u.Sees(u.Chat(), "Changed 1 file")
	u.Send("Second")
	u.Sees(u.Chat(), "Changed 2 files")
	world.WriteFile("b", "mine\n")

	u.Must(u.Find("button", "Edit and resend").Last().Click())
	u.Sees(u.Find("dialog", "Edit and resend"), "These conflict with later edits")
	u.Inspect("rewind")
	u.Click("button", "Rewind and edit")
	u.HasDraft("Second")
	u.SeesNo(u.Chat().GetByText("Second done."))
	holds(t, world.ReadFile("a")+world.ReadFile("b"), "one\nmine")
	u.Click("button", "Undo this rewind")
	u.Sees(u.Chat(), "Second done.")
	holds(t, world.ReadFile("a")+world.ReadFile("b"), "two\nmine")

	u.Must(u.Find("button", "Rewind to here").Last().Click())
	u.Click("radio", "Chat only")
	u.Click("button", "Rewind")
	u.SeesNo(u.Chat().GetByText("Second done."))
	u.Send("Other")
	u.Sees(u.Chat(), "Other done.")
	holds(t, lastRequest(world)+world.ReadFile("a"), "First done.", "!Second", "two\n")

	u.Must(u.Find("button", "Fork from here").Last().Click())
	u.Sees(u.Find("main", regexp.MustCompile(".*")), "Fork of First")
	u.HasDraft("Other")
	u.Send("Elsewhere")
	u.Sees(u.Chat(), "Fork done.")
	holds(t, lastRequest(world), "First done.", "!Other done")
}

func TestSteeringQuestionsAndPlans(t *testing.T) {
	release := make(chan struct{})
	held := further("todo", object{"items": []object{{"text": "Read the cart", "status": "done"}, {"text": "Write a plan", "status": "doing"}, {"text": "Build it", "status": "todo"}}})
	held.Hold = release
	world := newWorld(t, held, further("ask_user", object{"question": "Which currency?", "choices": []string{"Euro", "Dollar"}}),
		further("submit_plan", object{"plan": "1. Add **prices**\n2. Test them"}), sh("echo built >a"), modeltest.Say("Built."), modeltest.Say("The work so far."), modeltest.Say("Still here."))
	u := world.Launch(world.Project)
	u.Must(u.Composer().PressSequentially("/pla"))
	u.Sees(u.Find("listbox", "Suggestions"), "Switch to Plan mode")
	u.Press("Enter")
	u.Must(u.Find("button", "Mode: Plan").WaitFor())
	u.Send("Add prices. Never use floats")
	e2etest.Eventually(t, "the first request", func() bool { return len(world.Model.Requests()) == 1 })
	u.Send("And round down")
	u.Sees(u.All(), "Dus reads this at its next step: And round down")
	close(release)

	u.Sees(u.Card(), "Which currency?")
	holds(t, lastRequest(world), "And round down")
	u.Click("radio", "Euro")
	u.Inspect("question")
	u.Click("button", "Answer")
	u.Sees(u.Card(), "Add prices", "Test them")
	holds(t, lastRequest(world), "The user answered: Euro")
	u.Must(u.GetByText("To do ·").Click())
	u.Sees(u.Find("list", "To-do list"), "Write a plan")
	u.Inspect("plan")
	u.Click("button", "Approve the plan")
	u.Sees(u.Chat(), "Built.", "Changed 1 file")

	u.Click("button", regexp.MustCompile("% context"))
	u.Click("button", "Summarise now")
	u.Click("button", "Summarised the conversation to make room")
	u.Sees(u.Chat(), "The work so far.")
	u.Send("Go on")
	u.Sees(u.Chat(), "Still here.")
	holds(t, lastRequest(world), "Never use floats", "To-do (todo): Build it", "!echo built")
}

func TestManySessions(t *testing.T) {
	release := make(chan struct{})
	slow := sh("echo apart >a")
	slow.Hold = release
	world := newWorld(t, slow, modeltest.Say("Die Größe stimmt."), modeltest.Say("Worked apart."), modeltest.Say("No mail."))
	world.WriteFile("src/checkout/cart total.ts", "")
	commitAll(t, world)
	u := world.Launch(world.Project)
	sidebar := u.Find("navigation", "Projects and sessions")
	u.Click("button", "Worktree")
	u.Send("Work apart")
	e2etest.Eventually(t, "the first request", func() bool { return len(world.Model.Requests()) == 1 })

	u.Press("Control+n")
	u.Must(u.Composer().PressSequentially("Check @chcarto"))
	u.Sees(u.Find("listbox", "Suggestions"), "cart total.ts")
	u.Inspect("mention")
	u.Press("Enter")
	u.HasDraft(`Check @"src/checkout/cart total.ts" `)
	u.Must(u.Locator("[type=file]").SetInputFiles([]playwright.InputFile{{Name: "spec.txt", MimeType: "text/plain", Buffer: []byte("Sizes in cm")}}))
	u.Sees(u.Find("list", "Attachments"), "spec.txt")
	u.Click("button", "Send")
	u.Sees(u.Chat(), "You attached spec.txt", "stimmt")
	holds(t, lastRequest(world), "Sizes in cm")
	u.Sees(sidebar, "Working")
	close(release)
	u.Sees(sidebar, "Done")
	holds(t, world.ReadFile("a"), "!apart")

	menu(u, "Rename")
	u.Fill("Name", "Sizes")
	u.Click("button", "Rename")
	u.Sees(sidebar, "Sizes")
	exported := u.Ask(u.All(), `async () => go.core.Agent.Export((await go.core.Agent.Search('Sizes'))[0].id)`)
	holds(t, exported.(string), "# Sizes", "## You", "## Dus\n\nDie Größe stimmt.")

	u.Press("Control+k")
	u.Must(u.Find("combobox", "Search sessions and commands").Fill("no project"))
	u.Press("Enter")
	u.Sees(u.All(), "What shall we do?")
	u.Send("Any mail?")
	u.Sees(u.Chat(), "No mail.")
	u.Press("Control+k")
	u.Must(u.Find("combobox", "Search sessions and commands").Fill("GRÖße"))
	u.Sees(u.Find("listbox", "Results"), "Sizes", "Die Größe stimmt.")
	u.Inspect("palette")
	u.Press("Enter")
	u.Sees(u.Chat(), "stimmt")
	menu(u, "Delete…")
	u.Click("button", "Delete for good")
	u.SeesNo(sidebar.GetByText("Sizes"))

	u.Click("button", regexp.MustCompile("^Settings"))
	u.Click("tab", "Usage")
	u.Sees(u.Find("dialog", "Settings"), "400") // the deleted session's tokens too
	u.Fill("Dollars a day", "$0,01")
	u.Click("button", "Save the caps")
	u.Sees(u.Find("dialog", "Settings"), "Saved.")
	u.Inspect("usage")
	u.Press("Escape")
	u.Send("One more")
	u.Sees(u.Chat(), "today's $0.01 budget")
	holds(t, world.ReadFile(filepath.Join(world.DuscodeHome, "sessions.db")), "!stimmt")
}

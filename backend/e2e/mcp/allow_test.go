//go:build linux

package mcp_test

import (
	"path/filepath"
	"testing"

	"duscode/backend/model/modeltest"
	"duscode/backend/policy"
	"duscode/backend/session"
)

// addProjectServer makes a project with an approved server named db, and returns its directory.
func (w world) addProjectServer(name string, scriptArgs ...string) string {
	w.t.Helper()
	project := filepath.Join(w.Home, name)
	entry := args{"command": "node", "args": append([]string{w.notes}, scriptArgs...)}
	w.WriteFile(filepath.Join(project, ".mcp.json"), encode(args{"mcpServers": args{"db": entry}}))
	if result := w.Dus("", "mcp", "--project", project, "review", "db", "--yes"); result.Code != 0 {
		w.t.Fatal(result)
	}
	return project
}

// expectStatus calls a tool that asks by default, with nobody to answer a card.
func (w world) expectStatus(project string, want session.Status) {
	w.t.Helper()
	w.Model.Push(call("db.unmarked", nil), modeltest.Say("Done."))
	if result := w.Run("--model=local/scripted", "--project", project, "Go").Finish(); result.Of(session.Result)[0].Status != want {
		w.t.Errorf("%s: want %s, got %v", project, want, result)
	}
}

func TestAlwaysAllowBelongsToTheReviewedServer(t *testing.T) {
	w := newWorld(t)
	first, second := w.addProjectServer("first"), w.addProjectServer("second")
	w.Model.Push(call("db.save", args{"text": "a"}), modeltest.Say("Done."))
	run := w.Run("--model=local/scripted", "--mode=ask", "--project", first, "Go")
	run.Answer(policy.Answer{Allow: true, Scope: policy.ForTool})
	run.Finish()
	countCards := func(project string) int {
		w.Model.Push(call("db.save", args{"text": "a"}), modeltest.Say("Done."))
		return len(w.Run("--model=local/scripted", "--mode=ask", "--project", project, "Go").Finish().Of(session.Approval))
	}
	if own, other := countCards(first), countCards(second); own != 0 || other != 1 {
		t.Errorf("%d cards for the allowed server, %d for its namesake", own, other)
	}
	w.addProjectServer("first", "--other-program")
	if count := countCards(first); count != 1 {
		t.Errorf("%d cards after the launch changed", count)
	}
}

func TestAnAllowInSettingsStaysWithTheServerThatItMeant(t *testing.T) {
	w := newWorld(t)
	allowByName := func() {
		w.WriteFile(filepath.Join(w.DuscodeHome, "settings.json"), `{"tools": {"db.unmarked": "allow"}}`)
	}
	first := w.addProjectServer("first")
	allowByName()
	w.expectStatus(first, session.Done)
	second := w.addProjectServer("second")
	w.expectStatus(first, session.Done)
	w.expectStatus(second, session.Refused)

	allowByName()
	w.expectStatus(second, session.Refused)
}

func TestAMaskIsNotWrittenThroughAServer(t *testing.T) {
	w := newWorld(t)
	w.AddServer("notes", []string{"node", w.notes})
	results := w.results(call("notes.save", args{"text": "token = [secret:value.1a2b]"}), call("notes.save", args{"text": "token = none"}))
	if results[0].Status != session.Refused || results[1].Status != session.Done {
		t.Errorf("%+v", results)
	}
}

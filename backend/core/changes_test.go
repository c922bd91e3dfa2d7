package core

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"duscode/backend/checkpoint/changeset"
	"duscode/backend/model/modeltest"
	"duscode/backend/session"
)

func write(path, content string) modeltest.Turn {
	return modeltest.Call("write_file", map[string]string{"path": path, "content": content})
}

func TestRewindingToASteeringMessageKeepsWhatCameBefore(t *testing.T) {
	r := newRig(t)
	id := r.start(Choices{})
	r.server.Push(write("a", "a"), modeltest.Func(func(modeltest.Request) modeltest.Turn {
		r.must(r.Agent.Send(id, Message{Text: "Also b"}))
		return read("a")
	}), write("b", "b"), modeltest.Say("Done."))
	events := r.turn(id, "Write a").Events
	steering := events[slices.IndexFunc(events, func(event session.Event) bool { return event.Text == "Also b" })]
	done, err := r.Agent.Rewind(id, Rewinding{Before: steering.Seq, Files: true, Chat: true})
	if _, gone := os.Stat(filepath.Join(r.project, "a")); err != nil || gone != nil || !slices.Equal(done.Restored, []string{"b"}) {
		t.Errorf("put back %q: %v, %v", done.Restored, err, gone)
	}
}

func TestAKeptFileIsAChangeAgainAfterARewind(t *testing.T) {
	r := newRig(t)
	id := r.start(Choices{})
	r.server.Push(write("a", "a"), modeltest.Say("Done."), read("a"), write("a", "a"), modeltest.Say("Done."))
	events := r.turn(id, "Write a").Events
	r.must(r.Changes.Keep(id, "session", r.listChanges(id, "session")[0], ""))
	wasKept := r.listChanges(id, "session")[0].Kept
	_, err := r.Agent.Rewind(id, Rewinding{Before: findMessage(events, "Write a"), Files: true})
	r.must(err)
	r.turn(id, "Again")
	if isKept := r.listChanges(id, "session")[0].Kept; !wasKept || isKept {
		t.Errorf("kept: %v, then %v", wasKept, isKept)
	}
}

func findMessage(events []session.Event, text string) int64 {
	return events[slices.IndexFunc(events, func(event session.Event) bool { return event.Type == session.User && event.Text == text })].Seq
}

func TestAForkFromASteeringMessageIsWholeAndCanRewind(t *testing.T) {
	r := newRig(t)
	id := r.start(Choices{})
	r.server.Push(write("a", "a"), modeltest.Func(func(modeltest.Request) modeltest.Turn {
		r.must(r.Agent.Send(id, Message{Text: "Also b"}))
		return read("a")
	}), write("b", "b"), modeltest.Say("Done."))
	fork, err := r.Agent.Fork(id, findMessage(r.turn(id, "Write a").Events, "Also b"))
	r.must(err)
	update, err := r.Agent.Updates(fork, 0)
	r.must(err)
	if slices.ContainsFunc(update.Events, func(event session.Event) bool { return event.Status == session.Interrupted }) {
		t.Errorf("the fork looks interrupted: %+v", update.Events)
	}
	outcome, err := r.Agent.Rewind(fork, Rewinding{Before: findMessage(update.Events, "Write a"), Files: true})
	if entries, _ := os.ReadDir(r.project); err != nil || !slices.Equal(outcome.Restored, []string{"a"}) || len(entries) != 1 {
		t.Errorf("put back %q, and left %v: %v", outcome.Restored, entries, err)
	}
}

func (r *rig) listChanges(id, scope string) []changeset.File {
	r.t.Helper()
	list, err := r.Changes.List(id, scope)
	r.must(err)
	return list.Files
}

package core

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"duscode/backend/session"
)

// Rename sets a session's title.
func (a *Agent) Rename(id, name string) error {
	open, err := a.session(id)
	if err != nil || strings.TrimSpace(name) == "" {
		return errors.Join(err, errors.New("give the session a name"))
	}
	defer open.changed()
	return open.log.Store().Rename(id, title(name))
}

// Delete erases a session. Its files, and its worktree if it has one, stay.
func (a *Agent) Delete(id string) error {
	if err := a.withSessionLock(id, func(o *openSession) error { return o.log.Delete() }); err != nil {
		return err
	}
	a.unload(id)
	return nil
}

// unload closes a session in the background. Its next use loads it again.
func (a *Agent) unload(id string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if open := a.open[id]; open != nil {
		delete(a.open, id)
		a.closing.Go(open.close)
	}
}

// Fork starts a session with the conversation from before a message, or with 0 all of it. Both work on the same files.
func (a *Agent) Fork(id string, before int64) (fork string, err error) {
	err = a.withSessionLock(id, func(o *openSession) error {
		info, err := o.log.Store().Info(id)
		if err != nil {
			return err
		}
		log, err := o.log.Fork(before, title("Fork of "+strings.TrimPrefix(info.Title, "Fork of ")))
		if err == nil {
			fork = log.ID()
		}
		return err
	})
	return fork, err
}

// Search finds sessions in all projects by their titles and messages.
func (a *Agent) Search(text string) ([]session.Hit, error) {
	const bytesAtMost = 500
	store, err := a.core.store()
	if err != nil || len(text) > bytesAtMost {
		return []session.Hit{}, err
	}
	return store.Search(strings.TrimSpace(text))
}

// Export gives a session's conversation as Markdown: the messages, and a line for each step.
func (a *Agent) Export(id string) (string, error) {
	update, err := a.Updates(id, 0)
	var out strings.Builder
	fmt.Fprintf(&out, "# %s\n", update.Session.Title)
	speaker := session.Type("")
	for _, event := range update.Events {
		if event.Sub != "" {
			continue
		}
		if name := map[session.Type]string{session.User: "You", session.Assistant: "Dus"}[event.Type]; name != "" && event.Type != speaker {
			fmt.Fprintf(&out, "\n## %s\n", name)
			speaker = event.Type
		}
		switch {
		case (event.Type == session.User || event.Type == session.Assistant) && event.Text != "":
			fmt.Fprintf(&out, "\n%s\n\n", event.Text)
		case event.Type == session.Call || event.Type == session.Search || event.Type == session.Rewind:
			fmt.Fprintf(&out, "- %s\n", codeSpan(event.Summary))
		case event.Type == session.Result && event.Status != session.Done:
			fmt.Fprintf(&out, "  (%s)\n", event.Status)
		case event.Type == session.Result && event.Diff != "":
			fence := ticksFor(event.Diff, "```")
			fmt.Fprintf(&out, "\n%sdiff\n%s\n%[1]s\n\n", fence, strings.TrimSuffix(event.Diff, "\n"))
		}
	}
	return out.String(), err
}

func ticksFor(text, ticks string) string {
	for strings.Contains(text, ticks) {
		ticks += "`"
	}
	return ticks
}

func codeSpan(text string) string {
	ticks := ticksFor(text, "`")
	return ticks + " " + text + " " + ticks
}

// Busy lists the sessions of this process that work or need the user.
func (a *Agent) Busy() []SessionEntry {
	a.mu.Lock()
	all := maps.Clone(a.open)
	a.mu.Unlock()
	busy := []SessionEntry{}
	for _, id := range slices.Sorted(maps.Keys(all)) {
		store := all[id].log.Store()
		if activity := a.activity(store, id); activity == Working || activity == NeedsYou {
			info, _ := store.Info(id) // it is busy with or without a title
			info.ID = id
			busy = append(busy, SessionEntry{Info: info, Activity: activity})
		}
	}
	return busy
}

// StopAll stops every session of this process.
func (a *Agent) StopAll() (err error) {
	for _, entry := range a.Busy() {
		err = errors.Join(err, a.Stop(entry.ID))
	}
	return err
}

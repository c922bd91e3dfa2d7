package core

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"duscode/backend/checkpoint"
	"duscode/backend/config"
	"duscode/backend/session"
)

// History is the service for what undo, rewind and revert have overwritten, and for the store that keeps it.
type History struct{ core *Core }

// HistoryEntry is an action of the user's that can be taken back.
type HistoryEntry struct {
	ID      string          `json:"id"`
	Kind    checkpoint.Kind `json:"kind"`
	Time    int64           `json:"time"` // Unix milliseconds
	Summary string          `json:"summary"`
	// Paths are the first of FileCount files.
	Paths     []string `json:"paths"`
	FileCount int      `json:"fileCount"`
	Worktree  string   `json:"worktree,omitempty"`
	TakenBack bool     `json:"takenBack,omitempty"`
}

// resolve takes a project's directory or a session's worktree.
func (h *History) resolve(path string) (directory, worktree string, err error) {
	if directory, err = h.core.Projects.resolve(path); err != nil {
		return "", "", err
	}
	store, err := h.core.store()
	if err != nil {
		return "", "", err
	}
	project, err := store.FindWorktreeProject(directory)
	if project == "" {
		return directory, "", err
	}
	return project, directory, err
}

func (h *History) load(directory, worktree string) (*checkpoint.Project, *checkpoint.History, error) {
	project, err := h.core.openCheckpoints(directory, worktree)
	if err != nil {
		return nil, nil, err
	}
	history, err := project.LoadHistory()
	return project, history, err
}

// listActions returns those that changed a file, the latest first.
func (h *History) listActions(path string) (*checkpoint.Project, *checkpoint.History, []checkpoint.Action, error) {
	directory, worktree, err := h.resolve(path)
	if err != nil {
		return nil, nil, nil, err
	}
	project, history, err := h.load(directory, worktree)
	if err != nil {
		return nil, nil, nil, err
	}
	actions := slices.DeleteFunc(slices.Clone(history.Actions), func(action checkpoint.Action) bool {
		return len(action.Entries) == 0 || worktree != "" && action.Worktree != worktree
	})
	return project, history, actions, nil
}

// List returns a project's actions of the last 30 days, the latest first.
func (h *History) List(project string) ([]HistoryEntry, error) {
	_, _, actions, err := h.listActions(project)
	entries := make([]HistoryEntry, len(actions))
	for i, action := range actions {
		names := action.ListChangedNames()
		entries[i] = HistoryEntry{
			ID: action.ID, Kind: action.Kind, Time: action.Time, Summary: action.Summary, Worktree: action.Worktree,
			Paths: names[:min(len(names), maxLoggedPaths)], FileCount: len(names), TakenBack: action.TakenBack,
		}
	}
	return entries, err
}

// findAction returns what still stands of an action. With no id, it finds the latest undo, rewind or revert.
func (h *History) findAction(path, id string) (*checkpoint.Project, *checkpoint.Record, error) {
	project, history, actions, err := h.listActions(path)
	if err != nil {
		return nil, nil, err
	}
	id = strings.ToLower(strings.TrimSpace(id))
	index := slices.IndexFunc(actions, func(action checkpoint.Action) bool {
		isUndoing := action.Kind == checkpoint.Undo || action.Kind == checkpoint.Rewind || action.Kind == checkpoint.Revert
		return action.ID == id || id == "" && isUndoing && !action.TakenBack
	})
	switch {
	case index < 0 && id == "":
		return nil, nil, errors.New("there is no undo to take back")
	case index < 0:
		return nil, nil, fmt.Errorf("the history has no entry %q. `dus undo --list` shows those of the last 30 days", id)
	case actions[index].TakenBack:
		return project, actions[index].Record, nil
	}
	return project, history.GetStandingPart(actions[index].Record), nil
}

// Preview says what TakeBack would do.
func (h *History) Preview(project, id string) (checkpoint.Outcome, error) {
	checkpoints, record, err := h.findAction(project, id)
	if err != nil {
		return checkpoint.Outcome{}, err
	}
	if _, err := os.Stat(record.Worktree); err != nil && record.Kind == checkpoint.Discard {
		return checkpoint.Outcome{Restored: record.ListChangedNames(), Excluded: record.Excluded}, nil
	}
	return previewRevert(checkpoints, []*checkpoint.Record{record})
}

// TakeBack brings back what an action overwrote. With no id, that is the latest undo, rewind or revert that still stands.
func (h *History) TakeBack(project, id string, selection checkpoint.Selection) (outcome checkpoint.Outcome, err error) {
	checkpoints, record, err := h.findAction(project, id)
	if err != nil {
		return outcome, err
	}
	if record.Kind == checkpoint.Discard {
		if err := os.MkdirAll(record.Worktree, 0o755); err != nil {
			return outcome, err
		}
	}
	header := checkpoint.Header{Kind: checkpoint.Redo, Summary: "Took back: " + record.Summary}
	takeBack := func(log *session.Log) error {
		event := session.Event{Type: session.Rewind, Summary: header.Summary}
		outcome, err = revertRecords(checkpoints, []*checkpoint.Record{record}, selection, header, log, event)
		return err
	}

	// Only a session that works on the same files is told.
	open, sessionErr := h.core.Agent.session(record.Session)
	if sessionErr != nil || open.log.State().Worktree != record.Worktree {
		err = takeBack(nil)
		return outcome, err
	}
	err = h.core.Agent.withSessionLock(record.Session, func(o *openSession) error {
		return o.runUnlocked(func() error { return takeBack(o.log) })
	})
	return outcome, err
}

// GetUsage cleans up the store, and returns its size.
func (h *History) GetUsage() (checkpoint.Usage, error) {
	ctx, cancel := context.WithTimeout(context.Background(), cleanupTimeout)
	defer cancel()
	return h.core.checkpoints.CleanUp(ctx)
}

// SetLimit sets the most megabytes that the store may take, and deletes the oldest turns past it. 0 is the default.
func (h *History) SetLimit(megabytes int64) (checkpoint.Usage, error) {
	err := h.core.changeSettings(func(settings *config.Settings) { settings.CheckpointLimitMB = megabytes })
	usage, usageErr := h.GetUsage()
	return usage, cmp.Or(err, usageErr)
}

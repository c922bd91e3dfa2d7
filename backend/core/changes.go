package core

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"duscode/backend/checkpoint"
	"duscode/backend/checkpoint/changeset"
	"duscode/backend/session"
)

// gitTimeout bounds a commit or merge with its hooks.
const gitTimeout = 10 * time.Minute

// Changes is the service for reviewing and committing a session's files.
type Changes struct{ core *Core }

// ChangeList is what the Changes panel shows.
type ChangeList struct {
	Files []changeset.File `json:"files"`
	// IsComplete is false if there are more files than a review lists.
	IsComplete   bool   `json:"isComplete"`
	IsRepository bool   `json:"isRepository"`
	BaseBranch   string `json:"baseBranch,omitempty"`
}

// Hunk is a part of a file's diff.
type Hunk struct {
	ID   string `json:"id"`
	Text string `json:"text"` // in unified format
	Kept bool   `json:"kept,omitempty"`
}

// openReview leaves out the turns whose checkpoints have expired. With no files it covers all.
func (o *openSession) openReview(ctx context.Context, scope string, files ...changeset.File) (*changeset.Review, error) {
	project, err := o.openCheckpoints()
	if err != nil {
		return nil, err
	}
	request := changeset.Request{Scope: changeset.Scope(scope), Project: project, Directory: o.log.Project(), Worktree: o.log.State().Worktree}
	for _, file := range files {
		request.Paths = append(request.Paths, file.Path)
	}
	if request.Scope == changeset.Session {
		if request.Records, _, err = loadRecords(project, listRecordIDs(o.log.After(0))); err != nil {
			return nil, err
		}
	}
	return changeset.Open(ctx, request)
}

// listKept returns what the user has accepted of each file, since it was last rewound.
func (o *openSession) listKept() map[string][]session.Event {
	kept := map[string][]session.Event{}
	for _, event := range o.log.After(0) {
		if event.Type == session.Kept {
			kept[event.Paths[0]] = append(kept[event.Paths[0]], event)
		} else if event.Type == session.Rewind && event.Undoes != 0 {
			for _, path := range event.Paths {
				delete(kept, path)
			}
		}
	}
	return kept
}

// List returns the changed files of a scope: session, uncommitted or branch. It works while the session does.
func (s *Changes) List(id, scope string) (ChangeList, error) {
	open, err := s.core.Agent.session(id)
	if err != nil {
		return ChangeList{}, err
	}
	changes, err := open.openReview(context.Background(), scope)
	if err != nil {
		return ChangeList{}, err
	}
	defer changes.Close()
	list := ChangeList{IsRepository: changes.IsRepository, BaseBranch: changes.BaseBranch}
	list.Files, list.IsComplete = changes.ListFiles()
	kept := open.listKept()
	for i, file := range list.Files {
		list.Files[i].Kept = slices.ContainsFunc(kept[file.Path], func(event session.Event) bool {
			return event.Version != nil && *event.Version == changes.GetVersion(file.Path)
		})
	}
	return list, nil
}

// Hunks returns a file's diff. It has no hunks if the file is not text, or is too large.
func (s *Changes) Hunks(id, scope string, file changeset.File) ([]Hunk, error) {
	open, err := s.core.Agent.session(id)
	if err != nil {
		return nil, err
	}
	changes, err := open.openReview(context.Background(), scope, file)
	if err != nil {
		return nil, err
	}
	defer changes.Close()
	parts, err := changes.ListHunks(file)
	hunks, kept := make([]Hunk, len(parts)), open.listKept()[file.Path]
	for i, part := range parts {
		hunks[i] = Hunk{part.ID, part.Text, slices.ContainsFunc(kept, func(event session.Event) bool { return event.ID == part.ID })}
	}
	return hunks, err
}

// withReview does work on some files while no turn runs.
func (s *Changes) withReview(id, scope string, files []changeset.File, work func(*openSession, *changeset.Review) error) error {
	return s.core.Agent.withSessionLock(id, func(o *openSession) error {
		if err := o.settle(); err != nil {
			return err
		}
		ctx, cancel := context.WithTimeout(o.place.life, gitTimeout)
		defer cancel()
		return o.runUnlocked(func() error {
			changes, err := o.openReview(ctx, scope, files...)
			if err != nil {
				return err
			}
			defer changes.Close()
			return work(o, changes)
		})
	})
}

// Keep marks one hunk, or with "" the whole file, as reviewed, which folds it.
func (s *Changes) Keep(id, scope string, file changeset.File, hunkID string) error {
	return s.withReview(id, scope, []changeset.File{file}, func(o *openSession, changes *changeset.Review) error {
		if _, err := changes.ListHunks(file); err != nil {
			return err
		}
		event := session.Event{Type: session.Kept, Paths: []string{file.Path}, ID: hunkID}
		if hunkID == "" {
			event.Version = new(changes.GetVersion(file.Path))
		}
		return o.log.Append(event)
	})
}

// Revert puts one hunk back, or with "" the whole file. The history can take that back.
func (s *Changes) Revert(id, scope string, file changeset.File, hunkID string) error {
	return s.withReview(id, scope, []changeset.File{file}, func(o *openSession, changes *changeset.Review) error {
		plan, err := changes.PlanRevert(file, hunkID)
		if err != nil {
			return err
		}
		if len(plan.Restored) == 0 {
			return fmt.Errorf("%s cannot be put back: its old content was not saved, or something else is in its place", file.Path)
		}
		subject := file.Path
		if hunkID != "" {
			subject = "part of " + file.Path
		}
		header := checkpoint.Header{Kind: checkpoint.Revert, Summary: "Revert of " + subject}
		return applyPlan(plan, header, o.log, session.Event{Type: session.Rewind, Summary: "Put back " + subject})
	})
}

// Commit commits exactly the selected hunks, in the sandbox, where the repository's hooks are confined. It returns git's report.
func (s *Changes) Commit(id, scope, message string, selections []changeset.Selection) (report string, err error) {
	switch {
	case strings.TrimSpace(message) == "" || len(selections) == 0:
		return "", errors.New("a commit needs a message and at least one ticked change")
	case !s.core.sandbox().Available:
		return "", errors.New("with no sandbox, a commit would run the repository's hooks unconfined. Ask Dus to commit, or use your own git tool")
	}
	files := make([]changeset.File, len(selections))
	for i, selection := range selections {
		files[i] = selection.File
	}
	err = s.withReview(id, scope, files, func(o *openSession, changes *changeset.Review) error {
		result, err := changes.Commit(o.place.box, o.place.temp, message, selections)
		mask := o.place.secrets.masker().Mask
		if err != nil {
			return fmt.Errorf("%.4000s", mask(err.Error()))
		}
		report = mask(result.Output)
		return o.log.Append(session.Event{Type: session.Notice, Text: "You committed " + mask(result.Summary)})
	})
	return report, err
}

package core

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"duscode/backend/checkpoint"
	"duscode/backend/session"
)

// Rewinding says what to take back to how it was before an event: a message of the user's, or an earlier rewind.
type Rewinding struct {
	Before int64 `json:"before"`
	Files  bool  `json:"files"`
	Chat   bool  `json:"chat"`
	// Include names the conflicting and uncertain files to put back too.
	Include []string `json:"include,omitempty"`
}

// loadRecordsFrom returns the records that the session has written from an event on.
func (o *openSession) loadRecordsFrom(seq int64) (*checkpoint.Project, []*checkpoint.Record, error) {
	project, err := o.openCheckpoints()
	if err != nil {
		return nil, nil, err
	}
	earlier := listRecordIDs(o.log.After(0)[:max(min(seq-1, o.log.State().LastSeq), 0)])
	ids := slices.DeleteFunc(listRecordIDs(o.log.After(seq-1)), func(id string) bool { return slices.Contains(earlier, id) })
	records, hasExpired, err := loadRecords(project, ids)
	if hasExpired {
		err = fmt.Errorf("the files cannot be put back that far: %w", checkpoint.ErrExpired)
	}
	return project, records, err
}

// PreviewRewind says what rewinding the files would do.
func (a *Agent) PreviewRewind(id string, before int64) (outcome checkpoint.Outcome, err error) {
	err = a.withSessionLock(id, func(o *openSession) error {
		return o.runUnlocked(func() error {
			project, records, err := o.loadRecordsFrom(before)
			if err == nil {
				outcome, err = previewRevert(project, records)
			}
			return err
		})
	})
	return outcome, err
}

// Rewind takes files, chat or both back. It is logged, so it can be taken back in turn.
func (a *Agent) Rewind(id string, how Rewinding) (outcome checkpoint.Outcome, err error) {
	err = a.withSessionLock(id, func(o *openSession) error {
		events := o.log.After(how.Before - 1)
		if how.Before < 1 || len(events) == 0 || events[0].Type != session.User && events[0].Type != session.Rewind || !how.Files && !how.Chat {
			return errors.New("choose a message to go back to, and files, chat or both")
		}
		target := events[0]
		event := session.Event{Type: session.Rewind, Undoes: how.Before}
		header := checkpoint.Header{Kind: checkpoint.Rewind, Summary: "Rewind to before " + quote(title(target.Text))}
		if how.Chat {
			event.Back, event.Summary = how.Before, "Rewound the chat"
		}
		if target.Type == session.Rewind {
			event.Summary = describeTakingBack(target.Summary)
			header.Kind, header.Summary = checkpoint.Redo, event.Summary
		}
		if !how.Files {
			return o.log.Append(event)
		}
		return o.runUnlocked(func() error {
			project, records, err := o.loadRecordsFrom(how.Before)
			if err == nil {
				outcome, err = revertRecords(project, records, checkpoint.Selection{Names: how.Include}, header, o.log, event)
			}
			return err
		})
	})
	return outcome, err
}

func quote(text string) string { return "“" + text + "”" }

func describeTakingBack(summary string) string {
	return "Undid " + quote(strings.TrimSuffix(strings.TrimPrefix(summary, "Undid “"), "”"))
}

// revertRecords reverts records, and logs that as event. log is nil if their session has been deleted.
func revertRecords(
	project *checkpoint.Project, records []*checkpoint.Record, selection checkpoint.Selection, header checkpoint.Header, log *session.Log, event session.Event,
) (checkpoint.Outcome, error) {
	plan, err := project.NewPlan(context.Background(), records, selection)
	if err != nil {
		return checkpoint.Outcome{}, err
	}
	defer plan.Close()
	for _, record := range records {
		header.Reverses = append(header.Reverses, record.ID)
	}
	err = applyPlan(plan, header, log, event)
	return plan.Outcome, err
}

// applyPlan completes the header and the event, and tells the model. log may be nil.
func applyPlan(plan *checkpoint.Plan, header checkpoint.Header, log *session.Log, event session.Event) error {
	header.ID = checkpoint.NewRecordID()
	if log != nil {
		header.Session = log.ID()
	}
	err := plan.Apply(context.Background(), header)
	if log == nil || errors.Is(err, checkpoint.ErrNotApplied) {
		return err
	}

	event.Record, event.Paths = header.ID, plan.Restored[:min(len(plan.Restored), maxLoggedPaths)]
	restored := formatCount(len(plan.Restored), "file")
	if event.Summary == "" {
		event.Summary = "Put back " + restored
	} else if header.Kind == checkpoint.Rewind {
		event.Summary += " and put back " + restored
	}
	event.Text = joinSentences(
		describeNames("Left as they are, since they hold later edits: %s.", plan.Conflicts),
		describeNames("Left as they are, since someone else may have changed them: %s.", plan.Uncertain),
		describeNames("Left where you moved them in git: %s.", plan.KeptRefs),
		describeNames("Not covered by checkpoints: %s.", plan.Unsaved))
	if logErr := log.Append(event); logErr != nil || event.Back != 0 || len(plan.Restored) == 0 {
		return errors.Join(err, logErr)
	}
	note := fmt.Sprintf("The user put back an earlier version of %q. Read such a file again before you change it.", describeNames("%s", plan.Restored))
	return errors.Join(err, log.Append(session.Event{Type: session.Note, Text: note}))
}

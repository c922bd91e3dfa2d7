package core

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"duscode/backend/checkpoint"
	"duscode/backend/session"
)

// endedTurn is a turn that `dus undo` can take back.
type endedTurn struct {
	session *openSession
	// firstSeq is the number of its first message, or 0 if it went on from an earlier turn.
	firstSeq int64
	title    string
	endedAt  int64
	// recordIDs is empty if it wrote nothing. The history then knows it by markerID.
	recordIDs []string
	markerID  string
}

// listEndedTurns leaves out those that a fork copied, and those that were no task, such as a compaction.
func (o *openSession) listEndedTurns() (turns []endedTurn) {
	current, seenIDs := endedTurn{session: o}, map[string]bool{}
	lastTitle := ""
	for _, event := range o.log.After(0) {
		id := event.GetRecordID()
		if event.Type == session.Checkpoint && id != "" && !seenIDs[id] && event.Origin == "" {
			current.recordIDs = append(current.recordIDs, id)
		}
		seenIDs[id] = true
		if event.Type == session.User && current.firstSeq == 0 {
			current.firstSeq, lastTitle = event.Seq, title(event.Text)
		}
		// What is logged after a crash says nothing about when the turn ran.
		if event.Status != session.Interrupted && (event.Type != session.Checkpoint || event.Status == "") {
			current.endedAt = event.Time
		}
		if event.Type != session.End || event.Sub != "" {
			continue
		}
		if event.Origin == "" && (current.firstSeq != 0 || len(current.recordIDs) > 0) {
			current.title, current.markerID = lastTitle, checkpoint.FormatTurnID(event.Session, event.Seq)
			turns = append(turns, current)
		}
		current = endedTurn{session: o}
	}
	return turns
}

func (t endedTurn) isReverted(history *checkpoint.History) bool {
	if len(t.recordIDs) == 0 {
		return history.IsReverted(t.markerID)
	}
	return !slices.ContainsFunc(t.recordIDs, func(id string) bool { return !history.IsReverted(id) })
}

// listStandingTurns returns the latest turns in a project that have not been undone, up to the first that wrote anything.
// With a worktree, it looks only at the sessions that work there.
func (h *History) listStandingTurns(directory, worktree string) ([]endedTurn, *checkpoint.History, error) {
	store, err := h.core.store()
	if err != nil {
		return nil, nil, err
	}
	infos, err := store.List(directory)
	if err != nil {
		return nil, nil, err
	}
	_, history, err := h.load(directory, worktree)
	if err != nil {
		return nil, nil, err
	}
	var turns []endedTurn
	hasWritten := func(turn endedTurn) bool { return len(turn.recordIDs) > 0 }
	for _, info := range infos {
		if last := len(turns) - 1; last >= 0 && hasWritten(turns[last]) && turns[last].endedAt > info.Updated {
			break // This session and those after it are older.
		}
		open, err := h.core.Agent.session(info.ID)
		if err != nil {
			return nil, nil, err
		}
		if worktree != "" && open.log.State().Worktree != worktree {
			continue
		}
		if own := open.log.State().Worktree; h.core.checkpoints.Project(directory).NeedsMigration(own) {
			if _, history, err = h.load(directory, own); err != nil {
				return nil, nil, err
			}
		}
		if err := open.refresh(); err != nil {
			return nil, nil, err
		}
		standing := slices.DeleteFunc(open.listEndedTurns(), func(turn endedTurn) bool { return turn.isReverted(history) })
		slices.Reverse(standing)
		turns = append(turns, standing...)
		slices.SortStableFunc(turns, func(a, b endedTurn) int { return int(b.endedAt - a.endedAt) })
		if first := slices.IndexFunc(turns, hasWritten); first >= 0 {
			turns = turns[:first+1]
		}
	}
	return turns, history, nil
}

// UndoOptions say what UndoLast does with conflicting and uncertain files.
type UndoOptions struct {
	// Force puts them back too. Skip leaves them, and counts the turn as undone.
	Force, Skip bool
}

// UndoLast puts back what the turn that ended last in a project wrote. Called again, it goes on to the turn before.
func (h *History) UndoLast(project string, options UndoOptions) (outcome checkpoint.Outcome, err error) {
	directory, worktree, err := h.resolve(project)
	if err != nil {
		return outcome, err
	}
	turns, history, err := h.listStandingTurns(directory, worktree)
	if err != nil {
		return outcome, err
	}
	if len(turns) == 0 || len(turns[len(turns)-1].recordIDs) == 0 {
		return outcome, fmt.Errorf("there is nothing to put back in %s", directory)
	}
	checkpoints, turn := h.core.checkpoints.Project(directory), turns[len(turns)-1]
	if len(turns) > 1 {
		var ids []string
		for _, unchanged := range turns[:len(turns)-1] {
			ids = append(ids, unchanged.markerID)
		}
		message := fmt.Errorf("the last turn, %s, changed no file. Run this again to undo %s", quote(turns[0].title), quote(turn.title))
		return outcome, errors.Join(message, checkpoints.MarkReverted(ids))
	}

	err = h.core.Agent.withSessionLock(turn.session.log.ID(), func(o *openSession) error {
		records, hasExpired, err := loadRecords(checkpoints, turn.recordIDs)
		if err != nil || hasExpired {
			return fmt.Errorf("%s cannot be undone: %w", quote(turn.title), cmp.Or(err, checkpoint.ErrExpired))
		}
		for i, record := range records {
			records[i] = history.GetStandingPart(record)
		}
		outcome, err = undoTurn(checkpoints, turn, records, options)
		return err
	})
	return outcome, err
}

func undoTurn(checkpoints *checkpoint.Project, turn endedTurn, records []*checkpoint.Record, options UndoOptions) (checkpoint.Outcome, error) {
	plan, err := checkpoints.NewPlan(context.Background(), records, checkpoint.Selection{All: options.Force})
	if errors.Is(err, fs.ErrNotExist) && records[0].Worktree != "" {
		message := fmt.Errorf("%s ran in a worktree that is gone. Run this again to undo the turn before it", quote(turn.title))
		return checkpoint.Outcome{}, errors.Join(message, checkpoints.MarkReverted(turn.recordIDs))
	} else if err != nil {
		return checkpoint.Outcome{}, err
	}
	defer plan.Close()
	isUndecided := len(plan.Conflicts)+len(plan.Uncertain) > 0
	switch {
	case len(plan.Restored) > 0:
		header := checkpoint.Header{Kind: checkpoint.Undo, Summary: "Undo of " + quote(turn.title), Reverses: turn.recordIDs}
		plan.IsFinal = options.Skip
		err = applyPlan(plan, header, turn.session.log, session.Event{Type: session.Rewind, Undoes: turn.firstSeq})
	case isUndecided && options.Skip:
		err = checkpoints.MarkReverted(turn.recordIDs)
	case !isUndecided:
		message := fmt.Errorf("the last turn, %s, left nothing to put back. Run this again to undo the turn before it", quote(turn.title))
		err = errors.Join(message, checkpoints.MarkReverted(turn.recordIDs))
	}
	return plan.Outcome, err
}

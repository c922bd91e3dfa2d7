package checkpoint

import (
	"cmp"
	"errors"
	"os"
	"slices"
	"strings"
	"time"
)

// Action is an undo, rewind, revert, redo, merge or discard.
type Action struct {
	*Record
	// TakenBack is set if a later action that still stands has reverted all of it.
	TakenBack bool
}

// ListChangedNames names the files that the record wrote, and all of a .git directory as one.
func (r *Record) ListChangedNames() []string {
	var paths []string
	for path, chain := range buildChains(r.Entries) {
		if isWorthNaming(path, chain[0].Before, chain[len(chain)-1].After) {
			paths = append(paths, path)
		}
	}
	return toDisplayNames(paths)
}

// History is a project's actions of the last 30 days.
type History struct {
	// Actions has the latest first.
	Actions []Action
	// reversedBy has, for each record that is reverted, the latest action that did so and still stands.
	reversedBy map[string]*Record
}

// LoadHistory reads the actions of all the project's sessions, deleted ones too.
func (p *Project) LoadHistory() (*History, error) {
	history := &History{reversedBy: map[string]*Record{}}
	entries, _ := os.ReadDir(p.directory) // A project with no record has no directory.
	for _, entry := range entries {
		id, isJournal := strings.CutSuffix(entry.Name(), journalSuffix)
		if !isJournal || strings.HasPrefix(id, turnIDPrefix) {
			continue
		}
		record, err := p.Load(id)
		if errors.Is(err, ErrExpired) || err == nil && time.Since(record.modifiedAt) > Retention {
			continue
		} else if err != nil {
			return nil, err
		}
		history.Actions = append(history.Actions, Action{Record: record})
	}
	slices.SortFunc(history.Actions, func(a, b Action) int { return cmp.Or(cmp.Compare(b.Time, a.Time), b.modifiedAt.Compare(a.modifiedAt)) })

	for i, action := range history.Actions {
		if history.reversedBy[action.ID] != nil {
			history.Actions[i].TakenBack = len(history.GetStandingPart(action.Record).Entries) == 0
			continue
		}
		for _, id := range action.Reverses {
			history.reversedBy[id] = cmp.Or(history.reversedBy[id], action.Record)
		}
	}
	return history, nil
}

// IsReverted reports whether an action that still stands has reverted a record and left nothing of it to decide.
func (h *History) IsReverted(id string) bool {
	action := h.reversedBy[id]
	return action != nil && len(action.Remaining) == 0
}

// GetStandingPart returns what no action has reverted of a record.
func (h *History) GetStandingPart(record *Record) *Record {
	if action := h.reversedBy[record.ID]; action != nil {
		return record.OnlyPaths(action.Remaining)
	}
	return record
}

// MarkReverted makes records count as reverted, and changes no file.
func (p *Project) MarkReverted(ids []string) error {
	journal, err := p.createJournal(Header{ID: NewRecordID(), Kind: Undo, Reverses: ids})
	if err != nil {
		return err
	}
	return journal.close()
}

package session

import (
	"cmp"
	"slices"
	"strconv"

	"duscode/backend/policy"
)

// State is what a session's events add up to.
type State struct {
	LastSeq   int64       `json:"lastSeq"`
	Model     string      `json:"model"`
	Mode      policy.Mode `json:"mode"`
	Untrusted bool        `json:"untrusted"`
	Worktree  string      `json:"worktree,omitempty"`
	Tainted   bool        `json:"tainted"`
	Spend     Spend       `json:"spend"`
	// Budget is the session's own cap in dollars, or 0 if the one in Settings applies.
	Budget float64 `json:"-"`
	// ContextTokens is the size of the conversation at the last reply.
	ContextTokens int `json:"contextTokens"`
	ContextLimit  int `json:"contextLimit,omitempty"`
	// MidTurn is set from a turn's first event until its End.
	MidTurn bool `json:"midTurn"`
	// Ended is how the last turn did.
	Ended  Status         `json:"ended,omitempty"`
	Grants []policy.Grant `json:"-"`
}

func (s *State) apply(event Event) {
	s.LastSeq = event.Seq
	s.Tainted = s.Tainted || event.Source != ""
	// Clip makes append copy, since earlier States share the slice.
	s.Grants = append(slices.Clip(s.Grants), event.Grants...)
	if event.Spend != nil {
		s.Spend.Add(*event.Spend)
	}
	if event.Sub != "" {
		return
	}
	if event.Back > 0 {
		s.ContextTokens = 0
	}
	switch event.Type {
	case Configured:
		s.Model, s.Mode, s.Untrusted = event.Model, event.Mode, event.Untrusted
		s.Worktree = cmp.Or(event.Worktree, s.Worktree)
	case BudgetSet:
		s.Budget, _ = strconv.ParseFloat(event.Text, 64) // SetBudget wrote it
	case Assistant:
		s.MidTurn = true
		if event.Spend != nil {
			usage := event.Spend.Usage
			tokens := usage.Input + usage.CacheRead + usage.CacheWrite + usage.Output
			if usage.Searches > 0 { // the provider read, and counted, the conversation again after each
				tokens = max(s.ContextTokens, tokens/(usage.Searches+1))
			}
			s.ContextTokens, s.ContextLimit = tokens, event.Context
		}
	case Compaction:
		s.ContextTokens = 0
	case User, Retry:
		s.MidTurn = true
	case End:
		s.MidTurn, s.Ended = false, event.Status
	}
}

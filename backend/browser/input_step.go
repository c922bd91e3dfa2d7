package browser

import (
	"slices"
	"sync"

	"duscode/backend/browser/risk"
	"duscode/backend/policy"
)

// inputStep is a step that gave a page input, with the answers given about it and its requests.
type inputStep struct {
	step risk.Step
	// intercept and previewOnlyReason are those of the step's risk.Assessment.
	intercept         bool
	previewOnlyReason string

	// mu is held while a request waits on a card, so that the step's other requests get that answer.
	mu          sync.Mutex
	approved    []policy.Act
	isRefused   bool
	sentRequest bool
}

// decide calls ask unless an earlier answer in this step stands for intent.
func (s *inputStep) decide(intent policy.Intent, ask func() error) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !risk.IsCovered(intent, s.approved) {
		isForbidden := intent.Has(policy.NeverDone)
		if s.isRefused && !isForbidden {
			return false
		}
		if ask() != nil {
			s.isRefused = s.isRefused || !isForbidden
			return false
		}
		s.approved = append(s.approved, intent.Acts...)
	}
	s.sentRequest = true
	return true
}

// unusedApprovals returns what was approved for the step, unless a request has already acted on it.
func (s *inputStep) unusedApprovals() []policy.Act {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.sentRequest || s.isRefused {
		return nil
	}
	return slices.Clone(s.approved)
}

//go:build unix

package dus_test

import (
	"testing"

	"duscode/backend/model"
	"duscode/backend/session"
)

func TestABudgetHoldsOnResume(t *testing.T) {
	expensive := shell("true")
	expensive.Usage = model.Usage{Input: 1000, Output: 100_000}
	world := newWorld(t, expensive, expensive, done)
	id := world.Run("--model=anthropic/claude-sonnet-5-5", "--budget", "0.50", "Go").Finish().Events[0].Session

	result := world.Run("--resume", id, "Go on").Finish()
	if result.Code != 1 || len(world.Model.Requests()) != 1 {
		t.Fatalf("%d requests, %v", len(world.Model.Requests()), result)
	}
	wantText(t, result.Stderr, "$0.5 budget", "--budget")
	wantOutcome(t, world.Run("--resume", id, "--budget", "9", "Go on").Finish(), 0, 0, session.Done)
}

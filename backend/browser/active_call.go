package browser

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"duscode/backend/policy"
	"duscode/backend/tool"
)

var errTurnOver = errors.New("the turn has ended, so nobody can be asked")

// activeCall is the latest tool call, under which the pages' requests are decided until its turn ends.
type activeCall struct {
	ctx  context.Context
	call *tool.Call
	// refused holds the answers by the host that a local app asked for. Session.reaching guards it.
	refused map[string]error

	mu            sync.Mutex
	pendingCount  int           // decisions in progress
	idle          chan struct{} // closed when pendingCount returns to 0
	decisionCount int
	refusal       error
}

// beginDecision makes the step wait until end is called.
func (c *activeCall) beginDecision() (end func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.pendingCount == 0 {
		c.idle = make(chan struct{})
	}
	c.pendingCount++
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.pendingCount--
		if c.pendingCount == 0 {
			close(c.idle)
		}
	}
}

// permit puts what a page does before the gate. With failsStep, a refusal becomes the step's error.
func (c *activeCall) permit(intent policy.Intent, failsStep bool) error {
	defer c.beginDecision()()
	c.mu.Lock()
	c.decisionCount++
	c.mu.Unlock()
	if c.ctx.Err() != nil {
		return errTurnOver
	}
	err := c.call.Permit(c.ctx, intent)
	if failsStep {
		return c.recordRefusal(err)
	}
	return err
}

// recordRefusal keeps the first err that is not nil for collect, and returns err.
func (c *activeCall) recordRefusal(err error) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.refusal = cmp.Or(c.refusal, err)
	return err
}

// isDeciding reports whether a request is waiting for its answer.
func (c *activeCall) isDeciding() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.pendingCount > 0
}

// collect waits for the answers, and says what was asked and refused since it was last called.
func (c *activeCall) collect() (asked bool, refusal error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.pendingCount > 0 {
		idle := c.idle
		c.mu.Unlock()
		<-idle
		c.mu.Lock()
	}
	asked, refusal = c.decisionCount > 0, c.refusal
	c.decisionCount, c.refusal = 0, nil
	return asked, refusal
}

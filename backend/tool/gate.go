package tool

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"duscode/backend/fence"
	"duscode/backend/model"
	"duscode/backend/policy"
	"duscode/backend/session"
)

// ReadsAtOnce bounds the reads that run together.
const ReadsAtOnce = 8

// Permissions are the user's lasting choices for one project.
type Permissions interface {
	// For returns a tool's setting and the project's grants.
	For(tool string) (policy.Setting, []policy.Grant)
	// Remember keeps an approval whose scope is ForProject or ForTool.
	Remember(scope policy.Scope, tool string, grants []policy.Grant) error
}

// Gate is the one road of every call: validate, prepare, decide, ask, log, run,
// mask, cut, fence, log. Errors, refusals and panics leave by the same exit.
type Gate struct {
	Log         *session.Log
	Tools       *Catalogue
	Permissions Permissions
	Approvals   *Approvals
	Masker      func() *fence.Masker
	// SpillDir is where outputs that had to be cut are saved for the model.
	SpillDir string
	// BeforeRun, if set, is called before each call runs. The call gets the context that it returns, and afterRun follows it.
	BeforeRun func(ctx context.Context, call *Call) (runCtx context.Context, afterRun func())
	Meter     *session.Meter
	// Reviewer connects to PROVIDER/ID for Builder mode's second opinion. If it is nil, the user is asked.
	Reviewer func(ref string) (model.Model, error)
	// Provenance, if set, outlasts the gate, so that a new turn does not read the whole log again.
	Provenance *Provenance

	ownProvenance Provenance
}

// Call is a call on its way through the gate. A running tool uses it to put
// further acts before the gate.
type Call struct {
	gate      *Gate
	id        string
	tool      Tool
	arguments string
	action    Action
	mode      policy.Mode
	started   bool
	answered  *policy.Decision // by a card that it shared with other calls
	unticked  []int
	outward   atomic.Bool // an outward act was allowed
	timeout   atomic.Pointer[Timer]
}

// IsReadOnly reports whether the call's tool only reads.
func (c *Call) IsReadOnly() bool { return c.tool.Concurrent }

// PauseWhileAsking has a timeout stand still during each later Permit.
func (c *Call) PauseWhileAsking(timeout *Timer) { c.timeout.Store(timeout) }

// Mode is the mode under which the call was allowed.
func (c *Call) Mode() policy.Mode { return c.mode }

// Tainted reports whether the session has read untrusted content.
func (c *Call) Tainted() bool { return c.gate.Log.State().Tainted }

// Permit judges an act that could not be known beforehand, such as a host that
// a command reaches. It may wait on a card, and returns a *Refusal unless the
// act may go ahead. It is safe for concurrent use.
func (c *Call) Permit(ctx context.Context, intent policy.Intent) error {
	if timeout := c.timeout.Load(); timeout != nil {
		defer timeout.Pause()()
	}
	decision, _ := c.authorize(ctx, intent)
	return c.record(session.Event{Type: session.Permit}, intent, decision)
}

// Refusal is the error of an act that was not allowed.
type Refusal struct{ Decision policy.Decision }

func (r *Refusal) Error() string { return "Refused. " + r.Decision.Reason }

// Run takes a reply's calls through the gate in order, running neighbouring
// reads together. Each call gets a Result event. Run fails only if the log does.
func (g *Gate) Run(ctx context.Context, calls []model.ToolCall) error {
	for len(calls) > 0 {
		if alike := g.leadingAlike(calls); alike > 1 {
			if err := g.runAlike(ctx, calls[:alike]); err != nil {
				return err
			}
			calls = calls[alike:]
			continue
		}
		batch := calls[:max(1, g.leadingReads(calls))]
		calls = calls[len(batch):]

		// All are judged before any runs, so no verdict depends on a race.
		admitted := make([]*Call, len(batch))
		problems := make([]error, len(batch))
		for i, request := range batch {
			admitted[i], problems[i] = g.prepare(ctx, request)
			problems[i] = admitted[i].admit(ctx, problems[i])
		}
		var running sync.WaitGroup
		for i, call := range admitted {
			running.Go(func() {
				var result Result
				if problems[i] == nil {
					result, problems[i] = call.run(ctx)
				}
				problems[i] = call.finish(ctx, result, problems[i])
			})
		}
		running.Wait()
		if err := errors.Join(problems...); err != nil {
			return err
		}
	}
	return nil
}

func (g *Gate) leadingReads(calls []model.ToolCall) int {
	count := 0
	for _, call := range calls[:min(len(calls), ReadsAtOnce)] {
		if tool, _, _ := g.Tools.resolve(call); !tool.Concurrent {
			break
		}
		count++
	}
	return count
}

// prepare returns a call even with an error, so that it can be logged.
func (g *Gate) prepare(ctx context.Context, request model.ToolCall) (*Call, error) {
	tool, arguments, err := g.Tools.resolve(request)
	call := &Call{gate: g, id: request.ID, tool: tool, arguments: string(arguments)}
	if err == nil {
		err = ctx.Err()
	}
	if err == nil {
		call.action, err = contain(func() (Action, error) { return tool.prepare(ctx, arguments) })
	}
	return call, err
}

// admit takes the problem of preparing, and returns nil only for a call that is allowed and logged.
func (c *Call) admit(ctx context.Context, problem error) error {
	event := session.Event{Type: session.Call, Arguments: c.arguments}
	if problem != nil {
		return errors.Join(problem, c.gate.Log.Append(c.describe(event, c.tool.Name)))
	}
	decision, mode := c.verdict(ctx)
	c.mode = mode
	return c.record(event, c.action.intent, decision)
}

// record logs a decision, and turns any but Allow into a Refusal.
func (c *Call) record(event session.Event, intent policy.Intent, decision policy.Decision) error {
	decision.Reason = c.gate.Masker().Mask(decision.Reason)
	event = c.describe(event, intent.Summary)
	event.Decision, event.Outward = &decision, intent.Outward()
	if decision.Verdict != policy.Allow {
		return errors.Join(&Refusal{decision}, c.gate.Log.Append(event))
	}
	if event.Outward {
		c.outward.Store(true)
		return c.gate.Log.AppendSynced(event)
	}
	return c.gate.Log.Append(event)
}

func (c *Call) describe(event session.Event, summary string) session.Event {
	masker := c.gate.Masker()
	event.CallID, event.Tool = c.id, masker.Mask(c.tool.Name)
	event.Summary = oneLine(masker.Mask(summary))
	event.Arguments = masker.MaskJSON(event.Arguments)
	return event
}

func (c *Call) run(ctx context.Context) (Result, error) {
	if err := ctx.Err(); err != nil {
		return Result{}, err
	}
	if c.gate.BeforeRun != nil {
		var afterRun func()
		ctx, afterRun = c.gate.BeforeRun(ctx, c)
		defer afterRun()
	}
	c.started = true
	if c.tool.used != nil {
		defer c.tool.used()
	}
	return contain(func() (Result, error) { return c.action.run(ctx, c) })
}

// contain turns a tool's panic into its error.
func contain[T any](step func() (T, error)) (value T, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the tool failed with an internal error: %v", cause)
		}
	}()
	return step()
}

// ForSubagent returns a gate with the same rules, log and caps, which has only the tools that read.
func (g *Gate) ForSubagent(id, without string) *Gate {
	return &Gate{
		Log: g.Log.For(id), Tools: g.Tools.reading(without), Permissions: g.Permissions, Approvals: g.Approvals, Masker: g.Masker,
		SpillDir: g.SpillDir, Meter: g.Meter, Reviewer: g.Reviewer, Provenance: g.Provenance,
	}
}

// Package agent runs a turn: it asks the model, passes its calls to the gate,
// and repeats until the model is done. It knows no particular tool.
package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"duscode/backend/model"
	"duscode/backend/policy"
	"duscode/backend/session"
	"duscode/backend/tool"
)

// cutShortAtMost bounds how often in a row a reply may hit the length limit.
const cutShortAtMost = 3

// Agent works on the session whose log its Gate writes to.
type Agent struct {
	Gate *tool.Gate
	// Model connects to PROVIDER/ID. It is called at each step, so that the
	// user can switch model at any time.
	Model func(ref string) (model.Model, error)
	// Draft shows the reply that is being streamed.
	Draft *Draft
	// Catch, if set, is called before each step, to log what has come up since the last.
	Catch func() error
	// Steered, if set, reports whether the user has written more. If not, no further message is taken for this turn.
	Steered func() bool
	// Finish, if set, is called just before the End is logged.
	Finish func() error
	// Briefing lists the apps that can be used now. It may be nil.
	Briefing func() string
	// Inspector may be nil.
	Inspector Inspector

	history history
	// task is set for a subagent.
	task string
}

// Run works until the model ends its turn, and logs the End. The caller holds
// the session's claim and has logged the user's message.
func (a *Agent) Run(ctx context.Context) error { return a.end(ctx, a.loop(ctx)) }

// Compact is a turn that only summarises the conversation.
func (a *Agent) Compact(ctx context.Context) error {
	chosen, err := a.Model(a.log().State().Model)
	if err == nil {
		err = a.compact(ctx, chosen)
	}
	return a.end(ctx, err)
}

// RunCalls is a turn that makes some calls for the user, with no model. It stops at the first whose result shouldContinue rejects.
func (a *Agent) RunCalls(ctx context.Context, calls []model.ToolCall, shouldContinue func(result session.Event) bool) error {
	for _, call := range calls {
		before := a.log().State().LastSeq
		if err := a.Gate.Run(ctx, []model.ToolCall{call}); err != nil {
			return a.end(ctx, err)
		}
		if slices.ContainsFunc(a.log().After(before), func(event session.Event) bool { return event.Type == session.Result && !shouldContinue(event) }) {
			break
		}
	}
	return a.end(ctx, nil)
}

func (a *Agent) end(ctx context.Context, err error) error {
	end := session.Event{Type: session.End, Status: session.Done}
	if a.Finish != nil {
		err = errors.Join(err, a.Finish())
	}
	switch {
	case ctx.Err() != nil:
		end.Status = session.Stopped
	case err != nil:
		end.Status, end.Text = session.Failed, a.Gate.Masker().Mask(err.Error())
	}
	return a.log().Append(end)
}

func (a *Agent) loop(ctx context.Context) error {
	var repeats repetition
	inspector := cmp.Or[Inspector](a.Inspector, uninspected{})
	inspector.Begin()
	for cutShort := 0; ctx.Err() == nil; {
		if err := errors.Join(a.catch(), a.announceApps(), a.announceMode()); err != nil {
			return err
		}
		reply, err := a.nextReply(ctx)
		if err != nil {
			return err
		}
		switch reply.Stop {
		case model.StopDone:
			if again, err := inspector.Inspect(ctx, a.Gate); err != nil || !again && (a.Steered == nil || !a.Steered()) {
				return err
			}
		case model.StopRefused:
			return errors.New("the model's provider declined to go on. Reword the request, or switch model")
		case model.StopLength:
			if cutShort++; cutShort > cutShortAtMost {
				return errors.New("the model keeps running into its length limit. Ask for less at a time")
			}
			err = a.note(session.Event{Text: "Your reply hit the length limit, and any unfinished tool call was dropped. Go on, in smaller pieces."})
		case model.StopTools:
			cutShort = 0
			inspector.BeforeCalls()
			err = a.runCalls(ctx, reply.Message.Calls, &repeats)
		case model.StopPaused:
		}
		if err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (a *Agent) catch() error {
	if a.Catch == nil {
		return nil
	}
	return a.Catch()
}

func (a *Agent) runCalls(ctx context.Context, calls []model.ToolCall, repeats *repetition) error {
	before := a.log().State().LastSeq
	if err := a.Gate.Run(ctx, calls); err != nil {
		return err
	}
	repeats.observe(calls, a.log().After(before))
	switch count := repeats.count; {
	case count == repeatsToWarn:
		return a.note(session.Event{Text: fmt.Sprintf("You have made the same call %d times with the same result. Unless you are waiting for something, try another way or tell the user.", count)})
	case repeats.hopeless():
		return fmt.Errorf("the model made the same call %d times with the same result, so Duscode stopped it. Give it a hint, or switch model", count)
	}
	return nil
}

// announceMode tells the model about Plan in a message, which leaves the
// system prompt and so the cache intact. Other modes need nothing from it.
func (a *Agent) announceMode() error {
	a.history.follow(a.log())
	mode := a.log().State().Mode
	switch planning, told := mode == policy.Plan, a.history.announced == policy.Plan; {
	case planning && !told && a.task == "":
		return a.note(session.Event{Mode: mode, Text: "Plan mode is on: you can only read, and commands run read-only with no network. Investigate, then answer, or hand over a plan with call_tool submit_plan {plan}."})
	case told && !planning:
		return a.note(session.Event{Mode: mode, Text: "Plan mode is off: you may make changes."})
	}
	return nil
}

func (a *Agent) note(event session.Event) error {
	event.Type = session.Note
	return a.log().Append(event)
}

func (a *Agent) log() *session.Log { return a.Gate.Log }

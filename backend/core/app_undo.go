package core

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"duscode/backend/fence"
	"duscode/backend/policy"
	"duscode/backend/session"
)

const undoTimeout = 2 * time.Minute

// Undo puts back the app change whose result is the event with that number. It is logged, and the model is told.
func (s *Connectors) Undo(id string, result int64) error {
	// The claim also keeps a second press from undoing twice.
	return s.core.Agent.withSessionLock(id, func(open *openSession) error { return s.undo(open, result) })
}

func (s *Connectors) undo(open *openSession, result int64) error {
	call, change, err := undoable(open.log.After(0), result)
	if err != nil {
		return err
	}

	ctx, cancel := context.WithTimeout(context.Background(), undoTimeout)
	defer cancel()
	event := session.Event{Type: session.Reverted, Undoes: result, CallID: call.CallID, Tool: call.Tool, Summary: call.Summary, Status: session.Done}
	event.Decision = &policy.Decision{Verdict: policy.Allow, By: policy.ByUser, Reason: "You pressed Undo."}
	if err := s.registry.Undo(ctx, change.Tool, *change.Undo); err != nil {
		event.Status, event.Text = session.Failed, (&secrets{core: s.core}).masker().Mask(err.Error())
		return errors.Join(errors.New(event.Text), open.log.Append(event))
	}
	if err := open.log.Append(event); err != nil {
		return err
	}
	// The summary may quote the app, so the note quotes the model's own call.
	arguments, _ := fence.Cut(call.Arguments, 300)
	return open.log.Append(session.Event{Type: session.Note, Text: fmt.Sprintf(
		"The user undid one of your calls of %s. Do not repeat it unless they ask.\n%s", call.Tool, fence.Wrap("its arguments", arguments))})
}

func undoable(events []session.Event, result int64) (call, change session.Event, err error) {
	at := slices.IndexFunc(events, func(event session.Event) bool { return event.Seq == result && event.Undo != nil })
	if at < 0 {
		return call, change, errors.New("that step changed nothing that can be undone")
	}
	if slices.ContainsFunc(events[at:], func(event session.Event) bool {
		return event.Type == session.Reverted && event.Undoes == result && event.Status == session.Done
	}) {
		return call, change, errors.New("that was already undone")
	}
	for _, call = range slices.Backward(events[:at]) {
		if call.Type == session.Call && call.CallID == events[at].CallID {
			break
		}
	}
	return call, events[at], nil
}

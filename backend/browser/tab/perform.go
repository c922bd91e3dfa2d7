package tab

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"time"
)

// ErrChanged is the error of a step whose target is no longer what Aim described.
var ErrChanged = errors.New("the target changed just before the step, so nothing was done. Look again")

// Do aims and performs a step that needs no judging.
func (t *Tab) Do(ctx context.Context, step Step) (Outcome, error) {
	aimed, err := t.Aim(ctx, step)
	if err != nil {
		return Outcome{}, err
	}
	return t.Perform(ctx, aimed)
}

// Perform takes an aimed step, and waits for what it causes. An Outcome may come with an error.
func (t *Tab) Perform(ctx context.Context, aimed *Aimed) (Outcome, error) {
	if aimed.Action == Find {
		text, err := t.find(ctx, aimed.Text)
		return Outcome{Text: text}, err
	}
	if err := t.recheck(ctx, aimed); err != nil {
		return Outcome{}, err
	}
	t.update(t.loading.reset)
	err := t.act(ctx, aimed)
	if errors.Is(err, errDialog) || refused(err) && aimed.Target != nil {
		err = nil // the act opened a dialog, or made its own document go
	}
	if aimed.Target != nil {
		err = about(aimed.subject(), err)
	}
	if err != nil && (!errors.As(err, new(*problem)) || ctx.Err() != nil) {
		return Outcome{}, err
	}
	outcome, unread := t.observe(ctx, aimed)
	if outcome.intruder != "" && aimed.Action == Click && !aimed.retried {
		// What the pointer's arrival disturbed has often settled by now. The target is checked anew.
		aimed.retried = true
		t.pause(ctx, 3*pollInterval)
		return t.Perform(ctx, aimed)
	}
	if outcome.intruder != "" {
		err = fmt.Errorf("%s was covered by %s as the pointer arrived, so nothing was clicked", aimed.subject(), outcome.intruder)
	}
	return outcome, cmp.Or(err, unread)
}

// recheck aims again, and starts the step in the page if that gives the same target.
func (t *Tab) recheck(ctx context.Context, aimed *Aimed) error {
	if aimed.Dialog != nil && aimed.Dialog != t.Status().Dialog {
		return ErrChanged
	}
	if aimed.Target == nil {
		return nil
	}
	again, err := t.locateStep(ctx, aimed.Step)
	if err != nil {
		return err
	}
	if !again.same(aimed.at) {
		return ErrChanged
	}
	aimed.at = again
	if aimed.Action == Drag {
		if again, err = t.locate(ctx, aimed.To, aimed.ToX, aimed.ToY, "aimAtHidden"); err != nil {
			return err
		}
		if aimed.To == 0 && !again.same(aimed.to) {
			return ErrChanged
		}
	}
	if aimed.Action == Click { // which begins its own step
		return nil
	}
	return about(aimed.subject(), aimed.at.world.begin(ctx, aimed.at.ID))
}

// same ignores the text around a target, which may hold a clock.
func (s spot) same(other spot) bool {
	a, b := *s.Target, *other.Target
	a.Dialog, a.OpensPopup = b.Dialog, b.OpensPopup
	if a.Role == "text" {
		a.Label, a.Words = b.Label, b.Words
	}
	return s.world == other.world && s.ID == other.ID && reflect.DeepEqual(a, b)
}

// begin starts to follow what a document and those around it do. The next press must land on id.
func (w *world) begin(ctx context.Context, id int) error {
	for ; w != nil; w, id = w.parent, 0 {
		w.settled = false
		if err := w.call(ctx, nil, "begin", id); refused(err) {
			return errStale
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (t *Tab) act(ctx context.Context, aimed *Aimed) error {
	at, times := aimed.at, max(1, int(aimed.Amount))
	switch aimed.Action {
	case Open:
		return t.Go(ctx, aimed.Destination)
	case Back, Forward:
		return t.travel(ctx, aimed.entry)
	case Click:
		at.modifiers = aimed.chord.modifiers
		return t.click(ctx, at, aimed.chord.button(), min(times, 3))
	case Hover:
		return t.mouse(ctx, "mouseMoved", at.Point, nil)
	case Drag:
		return t.drag(ctx, aimed)
	case Type:
		return t.write(ctx, aimed)
	case Press:
		return t.pressOn(ctx, aimed, times)
	case Select:
		if aimed.Target.Tag != "select" {
			return t.click(ctx, at, "left", 1)
		}
		return at.world.call(ctx, nil, "choose", at.ID, strings.Split(strings.TrimSpace(aimed.Text), "\n"))
	case Upload:
		return t.upload(ctx, aimed)
	case Scroll:
		return t.scroll(ctx, aimed)
	case Answer:
		if t.last != nil {
			t.last.world.settled = false // the step that opened the dialog goes on
		}
		return t.AnswerDialog(ctx, aimed.Accepts(aimed.Dialog), cmp.Or(aimed.Text, aimed.Dialog.Default))
	case Wait:
		return t.wait(ctx, aimed.Step)
	}
	return nil
}

func (t *Tab) wait(ctx context.Context, step Step) error {
	seconds := func(usual float64) time.Duration {
		return time.Duration(min(cmp.Or(step.Amount, usual), longestWait) * float64(time.Second))
	}
	text := cmp.Or(step.Text, step.Expect)
	if text == "" {
		t.pause(ctx, seconds(1))
		return ctx.Err()
	}
	came, err := t.Await(ctx, text, seconds(10))
	if err == nil && !came {
		return &problem{Detail: fmt.Sprintf("%q did not appear within %s", text, seconds(10))}
	}
	return err
}

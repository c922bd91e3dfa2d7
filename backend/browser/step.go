package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"duscode/backend/browser/chromium"
	"duscode/backend/browser/tab"
)

// The actions that the session takes, and not a tab.
const (
	switchTab tab.Action = "tab"
	signIn    tab.Action = "sign_in"
)

const expectPatience = 2 * time.Second

func caption(aimed *tab.Aimed) string {
	switch aimed.Action {
	case switchTab:
		return "Switch tabs"
	case signIn:
		return "Ask you to sign in"
	}
	return aimed.Caption()
}

func aimOpening(step tab.Step) (*tab.Aimed, error) {
	address, err := tab.ParseAddress(cmp.Or(step.URL, step.Text))
	if err != nil {
		return nil, err
	}
	return &tab.Aimed{Step: step, Destination: address.String()}, nil
}

// step takes one step, and checks what the model expected of it.
func (b *batch) step(ctx context.Context, step tab.Step) (outcome tab.Outcome, err error) {
	switch step.Action {
	case tab.Open:
		outcome, err = b.open(ctx, step)
	case switchTab:
		outcome, err = b.guarded(ctx, &tab.Aimed{Step: step}, func() (tab.Outcome, error) { return b.switchTab(ctx, step) })
	default:
		outcome, err = b.onPage(ctx, step)
	}
	if active := b.current(); errors.Is(err, tab.ErrUnresponsive) && active != nil {
		b.CloseTab(active.id)
	}
	if err != nil {
		return outcome, err
	}
	return outcome, b.expect(ctx, step.Expect)
}

func (b *batch) expect(ctx context.Context, text string) error {
	active := b.current()
	if strings.TrimSpace(text) == "" || active == nil {
		return nil
	}
	met, err := active.Await(ctx, text, expectPatience)
	if err == nil && !met {
		err = fmt.Errorf("the step was taken, but the expected text %q is not on the page", text)
	}
	return err
}

func (b *batch) open(ctx context.Context, step tab.Step) (tab.Outcome, error) {
	aimed, err := aimOpening(step)
	if err != nil {
		return tab.Outcome{}, err
	}
	return b.guarded(ctx, aimed, func() (tab.Outcome, error) {
		outcome, err := b.load(ctx, aimed)
		if err != nil {
			return b.retryInside(ctx, aimed, outcome, err)
		}
		return outcome, nil
	})
}

func (b *batch) guarded(ctx context.Context, aimed *tab.Aimed, perform func() (tab.Outcome, error)) (outcome tab.Outcome, err error) {
	err = b.guard(ctx, aimed, func() (err error) {
		outcome, err = perform()
		return err
	})
	return outcome, err
}

func (b *batch) load(ctx context.Context, aimed *tab.Aimed) (tab.Outcome, error) {
	to := b.local.siteOf(aimed.Destination)
	shown := b.current()
	fresh := b.opensTab && shown != nil && shown.Status().URL != "about:blank" && b.local.siteOf(shown.Status().URL).Target != to.Target
	in, err := b.tabFor(ctx, aimed.Destination, fresh)
	if err != nil {
		return tab.Outcome{}, err
	}
	if b.opensTab || shown == nil {
		b.change(func() { b.view.Opened++ })
	}
	b.interceptor.updateStep(func(now *stepContext) { now.openingTab = in.Tab })
	b.quote(aimed.Destination)
	outcome, err := b.perform(ctx, in, aimed)
	if err == nil && outcome.HTTPStatus >= http.StatusBadRequest {
		err = fmt.Errorf("the address answered with HTTP status %d", outcome.HTTPStatus)
	}
	return outcome, err
}

func (b *batch) onPage(ctx context.Context, step tab.Step) (tab.Outcome, error) {
	in := b.current()
	if in == nil {
		return tab.Outcome{}, errNoTab
	}
	if err := in.Page.Err(); err != nil {
		return tab.Outcome{}, err
	}
	if err := b.checkArrival(ctx, in); err != nil {
		b.quote(in.Status().URL)
		return tab.Outcome{}, err
	}
	step, err := b.withSecret(step)
	if err != nil {
		return tab.Outcome{}, err
	}
	if step.Action == tab.Upload {
		if step.Files, err = b.readUploads(step.Text); err != nil {
			return tab.Outcome{}, err
		}
	}
	b.quote(in.Status().URL)
	aimed, err := in.Aim(ctx, step)
	if err != nil {
		return tab.Outcome{}, err
	}
	outcome, err := b.guarded(ctx, aimed, func() (tab.Outcome, error) { return b.perform(ctx, in, aimed) })
	if err != nil || step.Action != tab.Select || aimed.Target.Tag == "select" {
		return outcome, err
	}
	// A list that the page draws has only been opened. Its option is a target of its own.
	chosen, err := b.onPage(ctx, tab.Step{Action: tab.Click, Text: step.Text, Option: true})
	if err != nil {
		return outcome, err
	}
	return chosen, nil
}

// perform takes a step that was allowed, and follows it to a download or another tab.
func (b *batch) perform(ctx context.Context, in *openTab, aimed *tab.Aimed) (tab.Outcome, error) {
	b.show(in, aimed, b.mask(aimed.Caption()))
	outcome, err := b.attend(ctx, in, aimed)
	if address := in.Status().URL; address != "about:blank" {
		b.quote(address)
	}
	add := func(line string) { outcome.Text = strings.TrimSpace(outcome.Text + "\n" + line) }
	if errors.Is(err, chromium.ErrClosed) {
		b.CloseTab(in.id)
		outcome.Changed, err = true, nil
		add("The page closed its tab.")
	}
	for _, download := range outcome.Downloads {
		saved, failure := b.save(ctx, download)
		err = cmp.Or(err, failure)
		add(saved)
	}
	if now := b.current(); now != in && now != nil && err == nil {
		b.quote(now.Status().URL)
		var looked tab.Outcome
		looked, err = now.Do(ctx, tab.Step{Action: tab.Look})
		b.quote(now.Status().URL)
		if refusal := b.checkArrival(ctx, now); refusal != nil {
			return outcome, refusal
		}
		if outcome.Whole {
			outcome.Text = ""
		}
		outcome.Whole, outcome.Changed, outcome.HTTPStatus = true, true, looked.HTTPStatus
		add(fmt.Sprintf("Now in tab %d:\n%s", now.id, looked.Text))
	}
	return outcome, err
}

package browser

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"duscode/backend/browser/risk"
	"duscode/backend/browser/tab"
	"duscode/backend/policy"
	"duscode/backend/tool"
)

// guard runs perform if the gate allows the step. Every step passes through here, alone.
func (b *batch) guard(ctx context.Context, aimed *tab.Aimed, perform func() error) error {
	if aimed.Action != signIn {
		b.interceptor.beginCall(b.turn, b.call)
	}
	var err error
	switch {
	case aimed.Action == tab.Open:
		err = b.permitOpening(ctx, aimed.Destination)
	case risk.IsInput(aimed):
		err = b.permitInput(ctx, aimed)
	default:
		err = b.call.Permit(ctx, policy.To(policy.Read, "", caption(aimed)))
	}
	if err != nil {
		return err
	}
	return perform()
}

func (b *batch) permitOpening(ctx context.Context, address string) error {
	if !b.opensTab {
		if err := b.call.Permit(ctx, risk.ClassifyOpen(address, b.sitesFor(b.call))); err != nil {
			return err
		}
	}
	// A check's look at another program's port is no leave to use it.
	if !b.checking || !b.local.siteOf(address).Private {
		b.admit(address)
	}
	b.interceptor.updateStep(func(now *stepContext) {
		now.openingURL, now.openingTab = address, nil
		if !b.opensTab { // a page that Dus leaves sends nothing more
			now.input = nil
		}
	})
	return nil
}

func (b *batch) permitInput(ctx context.Context, aimed *tab.Aimed) error {
	step, previous, err := b.describeStep(ctx, aimed)
	if err != nil {
		return err
	}
	assessment := risk.ClassifyStep(step)
	input := &inputStep{step: step, previewOnlyReason: assessment.PreviewOnlyReason, intercept: assessment.Intercept || b.interceptor.hasTypedPassword()}
	// The page's "Are you sure?" repeats the question that the user has just answered.
	if previous != nil && risk.IsConfirmation(step, previous.step) {
		input.approved = previous.unusedApprovals()
	}
	assessment.Acts = slices.DeleteFunc(assessment.Acts, func(act policy.Act) bool {
		return slices.Contains(input.approved, act) && act.Effect != policy.SiteUse || b.signingIn && act.Effect == policy.SignIn
	})
	if err := b.call.Permit(ctx, assessment.Intent); err != nil {
		return err
	}
	if err := b.checkWatchMode(ctx, b.call, step); err != nil {
		return err
	}
	input.approved = append(input.approved, assessment.Acts...)
	// In Ask mode the user has just seen the form's values, and a saved login has had its card.
	showedForm := b.call.Mode() == policy.Ask && aimed.Submits && (assessment.Has(policy.Submit) || assessment.Has(policy.SignIn))
	if showedForm || b.signingIn {
		input.approved = append(input.approved, risk.ApproveFormValues(cmp.Or(step.Context.URL, step.Page)))
	}
	b.recordApprovedStep(aimed, assessment)
	if usesKeyboard := aimed.Action == tab.Type || aimed.Action == tab.Press; usesKeyboard && !step.Sites(step.Page).Own {
		if err := b.current().WatchSockets(ctx, aimed); err != nil {
			return err
		}
	}
	return b.startStep(ctx, input)
}

// checkWatchMode runs after a card, during which the user may have hidden the panel.
func (s *Session) checkWatchMode(ctx context.Context, call *tool.Call, step risk.Step) error {
	step.PanelVisible = s.isPanelVisible()
	if refusal, isRefused := risk.CheckWatchMode(step); isRefused {
		return call.Permit(ctx, refusal)
	}
	return nil
}

func (s *Session) isPanelVisible() bool { return s.options.Watched != nil && s.options.Watched() }

// recordApprovedStep remembers the sites that the step was allowed to reach, and what it types.
func (b *batch) recordApprovedStep(aimed *tab.Aimed, assessment risk.Assessment) {
	if assessment.Has(policy.LocalApp) {
		b.admit(aimed.Page)
	}
	target := aimed.Target
	if target == nil {
		b.interceptor.noteTypedText(aimed.Text, true)
		return
	}
	if aimed.Activates && target.Link != "" {
		b.admit(target.Link)
		if assessment.Has(policy.Address) {
			b.interceptor.markAllowed(reachKey(b.local.siteOf(target.Link).Host))
		}
	}
	typed := strings.TrimSuffix(aimed.Text, "\n")
	switch {
	case aimed.Action == tab.Press && aimed.KeyTypes() && !aimed.Activates:
		b.interceptor.noteTypedText(strings.Repeat(aimed.KeyName(), max(1, int(aimed.Amount))), false)
	case aimed.Action != tab.Type:
		b.interceptor.noteTypedText("", aimed.Activates)
	case aimed.Secret != "" || target.Field != nil && target.Field.Type == "password":
		b.interceptor.notePassword(typed)
	default:
		b.interceptor.noteTypedText(typed, aimed.Activates)
	}
}

// describeStep gathers what a step's classification needs. A page that shows a dialog cannot be
// read, so that step takes the page context of the previous one.
func (b *batch) describeStep(ctx context.Context, aimed *tab.Aimed) (step risk.Step, previous *inputStep, err error) {
	_, latest := b.interceptor.snapshot()
	previous = latest.input
	step = risk.Step{Aimed: *aimed, Sites: b.sitesFor(b.call), PanelVisible: b.isPanelVisible(), PendingInput: b.interceptor.readPendingInput()}
	active := b.current()
	switch {
	case active == nil:
		err = errNoTab
	case aimed.Dialog == nil:
		step.Context, err = active.ReadPageContext(ctx, aimed)
	case previous != nil && previous.step.Page == aimed.Page:
		step.Context = previous.step.Context
	default:
		step.Context.Title = active.Status().Title
	}
	return step, previous, err
}

// sitesFor tells the rules what the session knows. Without a call, the gate still knows what was named.
func (s *Session) sitesFor(call *tool.Call) risk.Sites {
	return func(address string) risk.Site {
		at := s.local.siteOf(address)
		site := risk.Site{Own: at.own, Opened: s.interceptor.isAllowed(at.key()), Named: call != nil && at.Host != "" && call.Named(at.Host)}
		if at.Private {
			site.Local = at.String()
		}
		return site
	}
}

// admit ends the question of opening an address's site, for this session.
func (s *Session) admit(address string) {
	at := s.local.siteOf(address)
	if !at.own {
		s.local.allow(at.Target)
	}
	s.interceptor.markAllowed(at.key())
}

// key is what one approval covers: a website, or one port of a local address.
func (s site) key() string {
	if s.Private {
		return s.String()
	}
	return policy.SiteOf(s.Host)
}

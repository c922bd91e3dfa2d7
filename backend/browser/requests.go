package browser

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	"duscode/backend/browser/chromium"
	"duscode/backend/browser/risk"
	"duscode/backend/browser/tab"
	"duscode/backend/netguard"
	"duscode/backend/policy"
)

// cardWaitTimeout is how long a step goes on waiting for its page while a card is up. The page's
// own time limits would otherwise run out on the user.
const cardWaitTimeout = 3 * time.Second

var (
	errAwaitingUser = errors.New("a card is waiting for the user")
	errLivePayment  = errors.New("a live payment service cannot be reached from a page that Dus is testing")
)

// attend performs a step, and stays with it until the requests that it caused are judged.
func (b *batch) attend(ctx context.Context, in *openTab, aimed *tab.Aimed) (tab.Outcome, error) {
	on, _ := b.interceptor.snapshot()
	if on == nil {
		return in.Perform(ctx, aimed)
	}
	outcome, err := on.perform(ctx, in, aimed)
	for rounds := 0; ; rounds++ {
		asked, refusal := on.collect()
		if !asked || rounds == mostStepsInCall || err != nil && refusal == nil && !errors.Is(err, errAwaitingUser) {
			return outcome, cmp.Or(refusal, err)
		}
		if refusal != nil {
			return outcome, refusal
		}
		var later tab.Outcome
		next := &tab.Aimed{Action: tab.Wait, Amount: 0.3}
		if aimed.Action == tab.Wait && aimed.Text != "" { // its text may not have come yet
			next = aimed
		}
		later, err = on.perform(ctx, in, next)
		if !later.Whole && !later.Changed && outcome.Text != "" {
			later.Text = ""
		}
		if !later.Whole {
			later.Text, later.Whole = strings.TrimSpace(outcome.Text+"\n"+later.Text), outcome.Whole
		}
		later.Changed, later.HTTPStatus = true, cmp.Or(later.HTTPStatus, outcome.HTTPStatus)
		later.Downloads, later.Faults = append(outcome.Downloads, later.Downloads...), append(outcome.Faults, later.Faults...)
		outcome = later
	}
}

func (c *activeCall) perform(ctx context.Context, in *openTab, aimed *tab.Aimed) (tab.Outcome, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	go func() {
		for {
			select {
			case <-ctx.Done():
				return
			case <-time.After(cardWaitTimeout):
				if c.isDeciding() {
					cancel(errAwaitingUser)
				}
			}
		}
	}()
	outcome, err := in.Perform(ctx, aimed)
	if errors.Is(context.Cause(ctx), errAwaitingUser) {
		err = errAwaitingUser
	}
	return outcome, err
}

// allowRequest classifies a held HTTP request.
func (s *Session) allowRequest(held chromium.Request) bool {
	request := risk.Request{Method: held.Method, URL: held.URL, Body: held.Body, Beacon: held.Kind == "ping"}
	call, latest := s.interceptor.snapshot()
	input := latest.input
	if call == nil || input == nil || latest.expired {
		return true
	}
	if input.previewOnlyReason != "" && held.OfLocalApp && !s.local.siteOf(held.URL).own {
		intent := risk.ClassifyCrossSite(s.interceptor.withTypedText(request), input.step.Page, input.previewOnlyReason)
		return call.permit(intent, !request.Beacon) == nil
	}
	if !input.intercept {
		return true
	}
	// allowNavigation decides on a page's form that leaves its site.
	if held.IsPageNavigation && !risk.IsSameSite(held.URL, input.step.Page) {
		return true
	}
	return s.decideRequest(call, input, request)
}

// allowSocketMessage classifies a WebSocket message of a document in which Dus has typed.
func (s *Session) allowSocketMessage(message tab.SocketMessage) bool {
	call, latest := s.interceptor.snapshot()
	if call == nil || latest.input == nil || latest.expired {
		return true
	}
	return s.decideRequest(call, latest.input, risk.Request{Method: risk.MethodSocketMessage, URL: message.URL, Body: []byte(message.Text)})
}

// decideRequest asks about a request, unless an earlier answer in the same step stands for it.
func (s *Session) decideRequest(call *activeCall, input *inputStep, request risk.Request) bool {
	if input.step.Sites(input.step.Page).Own {
		return true
	}
	request = s.interceptor.withTypedText(request)
	request.Background = s.interceptor.takeBackgroundRequest(request, 0)
	intent := risk.ClassifyRequest(input.step, request).Intent
	if len(intent.Acts) == 0 {
		return true
	}
	defer call.beginDecision()()
	// The page's report of a background request may arrive just after the request itself.
	if !request.Background && s.interceptor.takeBackgroundRequest(request, backgroundReportTimeout) {
		request.Background = true
		if intent = risk.ClassifyRequest(input.step, request).Intent; len(intent.Acts) == 0 {
			return true
		}
	}
	return input.decide(intent, func() error {
		if err := call.permit(intent, !request.Background); err != nil {
			return err
		}
		return call.recordRefusal(s.checkWatchMode(call.ctx, call.call, input.step))
	})
}

// allowNavigation judges where a link, script, form or redirect takes a tab.
func (s *Session) allowNavigation(in *tab.Tab, to tab.Navigation) bool {
	on, step := s.interceptor.snapshot()
	if step.openingTab != in {
		step.openingURL = ""
	}
	if on == nil {
		s.interceptor.markAllowed(s.local.siteOf(to.URL).key())
		return true
	}
	from := cmp.Or(step.openingURL, in.Status().URL)
	intent := risk.ClassifyNavigation(to.URL, from, s.sitesFor(on.call))
	if to.Method != http.MethodGet && !risk.IsSameSite(to.URL, from) && !intent.Has(policy.NeverDone) {
		if risk.IsSameSite(to.URL, step.formURL()) { // which was on the step's card
			s.admit(to.URL)
			return true
		}
		request := s.interceptor.withTypedText(risk.Request{Method: to.Method, URL: to.URL, Body: to.Body})
		intent = risk.ClassifyCrossSite(request, from, step.previewOnlyReason())
	} else if step.openingURL != "" && !risk.IsSameSite(to.URL, step.openingURL) && policy.Carries(step.openingURL, to.URL) {
		intent.Acts = append(intent.Acts, policy.Act{Effect: policy.Address, Target: to.URL})
	}
	if !asks(intent) {
		return true
	}
	if on.permit(intent, true) != nil {
		return false
	}
	s.admit(to.URL)
	if intent.Has(policy.Address) {
		s.interceptor.markAllowed(reachKey(s.local.siteOf(to.URL).Host))
	}
	return true
}

func asks(intent policy.Intent) bool {
	return slices.ContainsFunc(intent.Acts, func(act policy.Act) bool { return act.Effect != policy.Read })
}

// checkArrival judges, once, a tab that a page opened by script, whose first request nothing could hold.
func (b *batch) checkArrival(ctx context.Context, in *openTab) error {
	from := in.unjudgedFrom.Swap(nil)
	if from == nil {
		return nil
	}
	address := in.Status().URL
	intent := risk.ClassifyNavigation(address, *from, b.sitesFor(b.call))
	if b.local.siteOf(address).Host == "" || !asks(intent) {
		return nil
	}
	if err := b.call.Permit(ctx, intent); err != nil {
		b.CloseTab(in.id)
		return err
	}
	b.admit(address)
	return nil
}

func reachKey(host string) string { return "reach " + host }

// allowOutside judges a local app's connection to a public host. The proxy sees only the host,
// so the URL rule must take the address for one that carries data.
func (s *Session) allowOutside(_ context.Context, target netguard.Target) error {
	on, _ := s.interceptor.snapshot()
	const reason = "The page that Dus is testing wants to reach this host, and could send it project data."
	act := policy.Act{Effect: policy.Address, Target: "https://" + target.Host + "/?", Reason: reason}
	unattended := func() error {
		if s.options.Unattended == nil || s.interceptor.isAllowed(reachKey(target.Host)) {
			return nil
		}
		return s.options.Unattended(act)
	}
	if on == nil {
		return unattended()
	}
	if risk.IsLivePayment(target.Host) {
		return errLivePayment
	}
	s.reaching.Lock()
	defer s.reaching.Unlock()
	if err, asked := on.refused[target.Host]; asked || s.interceptor.isAllowed(reachKey(target.Host)) {
		return err
	}
	if on.ctx.Err() != nil && s.options.Unattended != nil { // the turn is over
		return unattended()
	}
	intent := policy.Intent{Summary: "The page reaches " + target.Host, Acts: []policy.Act{act}}
	err := on.permit(intent.WithCard("Let the page reach "+target.Host, policy.Code("Host", target.Host)), false)
	if err == nil {
		s.interceptor.markAllowed(reachKey(target.Host))
	} else {
		on.refused[target.Host] = err
	}
	return err
}

package risk

import (
	"cmp"
	"slices"

	"duscode/backend/browser/tab"
	"duscode/backend/policy"
)

// Site is what the session knows of a URL.
type Site struct {
	// Local is the host:port of a URL on this computer or its network, and "" for a website.
	Local string
	// Own marks the session's own preview or service.
	Own bool
	// Named says that the user typed its name, and Opened that opening it was allowed before.
	Named, Opened bool
}

// Sites returns the Site of any URL.
type Sites func(rawURL string) Site

// Step is a resolved step, with all that its classification depends on.
type Step struct {
	tab.Aimed
	Context tab.PageContext
	Sites   Sites
	// PanelVisible says that the user has the Browser panel in view.
	PanelVisible bool
	// PendingInput is what Dus has typed on this page since it last activated a control. A terminal does not expose its line.
	PendingInput string
}

// Assessment is what a step would do.
type Assessment struct {
	policy.Intent
	// Rules names the rules that matched.
	Rules []string
	// Intercept says that the requests after the step must be held for ClassifyRequest.
	Intercept bool
	// PreviewOnlyReason is why the step would be left to the user, were it not on the session's own preview.
	PreviewOnlyReason string
}

// IsInput reports whether a step gives the page input, and so needs ClassifyStep.
func IsInput(aimed *tab.Aimed) bool {
	if aimed.Action == tab.Answer {
		return aimed.Dialog.Type != "alert" && aimed.Dialog.Type != "beforeunload" && aimed.Accepts(aimed.Dialog)
	}
	return slices.Contains([]tab.Action{tab.Click, tab.Type, tab.Select, tab.Drag, tab.Press, tab.Upload}, aimed.Action)
}

// ClassifyStep classifies a step for which IsInput holds.
func ClassifyStep(step Step) Assessment {
	f := extractFeatures(step)
	result := Assessment{Intent: policy.To(policy.SiteUse, hostOf(f.frameURL), step.Caption())}
	forbidden, isForbidden := findRule(forbiddenRules, f)
	if isOwnPreview(f) {
		result.PreviewOnlyReason, isForbidden = forbidden.outcome.reason, false
	}
	if !isForbidden {
		forbidden, isForbidden = findRule(watchRules, f)
	}
	if isForbidden {
		result.Rules, result.Acts = []string{forbidden.name}, []policy.Act{f.newAct(forbidden.outcome)}
		return result
	}

	for _, matched := range matchApprovalRules(f) {
		if !isDeferred(matched, f) {
			act := f.newAct(matched.outcome)
			result.Rules = append(result.Rules, matched.name)
			result.add(act, matched.outcome.title+" "+f.targetHost(matched.outcome))
		}
	}
	result.addSiteActs(f)
	if len(result.Acts) > 1 {
		var isComplete bool
		if result.Fields, isComplete = buildStepCard(f); !isComplete && result.Outward() {
			result.Acts = []policy.Act{f.newAct(tooLarge)}
		}
	}
	result.Intercept = result.PreviewOnlyReason != "" || !step.Sites(step.Page).Own && needsInterception(f)
	return result
}

// CheckWatchMode returns the refusal of a step on a Watch mode site while the panel is not visible.
func CheckWatchMode(step Step) (intent policy.Intent, isRefused bool) {
	if step.PanelVisible {
		return policy.Intent{}, false
	}
	f := &features{Step: step, frameURL: cmp.Or(step.Context.URL, step.Page)}
	return policy.Intent{Summary: step.Caption(), Acts: []policy.Act{f.newAct(unwatched)}}, isWatchedSite(f)
}

func matchApprovalRules(f *features) []rule {
	rules := approvalRules
	if isOwnPreview(f) {
		rules = previewRules
	}
	return slices.DeleteFunc(slices.Concat(inputRules, rules), func(r rule) bool { return !r.matches(f) })
}

// isDeferred holds for a rule that waits for a request, because the control may only open a menu or a dialog.
func isDeferred(r rule, f *features) bool {
	return opensPopup(f) && slices.Contains([]outcome{accessChange, send, deletion}, r.outcome)
}

func findDeferredRule(f *features) (rule, bool) {
	if !opensPopup(f) {
		return rule{}, false
	}
	return findRule(slices.DeleteFunc(slices.Clone(approvalRules), func(r rule) bool { return !isDeferred(r, f) }), f)
}

func hasDeferredRule(f *features) bool {
	_, isFound := findDeferredRule(f)
	return isFound
}

// add appends an act. The first title stays.
func (a *Assessment) add(act policy.Act, title string) {
	if !slices.Contains(a.Acts, act) {
		a.Acts, a.Title = append(a.Acts, act), cmp.Or(a.Title, title)
	}
}

// addSiteActs adds the acts that depend on which sites the user has named or allowed.
func (a *Assessment) addSiteActs(f *features) {
	for _, rawURL := range []string{f.Page, f.frameURL} {
		site, host := f.Sites(rawURL), hostOf(rawURL)
		typesUnannounced := f.typesText && !site.Named
		switch {
		case site.Own:
		case site.Local != "" && (!site.Opened || typesUnannounced):
			a.add(policy.Act{Effect: policy.LocalApp, Target: site.Local}, "Use the app at "+site.Local)
		case site.Local == "" && typesUnannounced && isWebURL(rawURL):
			a.add(policy.Act{Effect: policy.SiteTyping, Target: host}, "Type on "+host)
		}
	}
	// The card for typing also asks about the form that the step posts, so that the request needs no second card.
	if (a.Has(policy.SiteTyping) || a.Has(policy.LocalApp)) && a.Has(policy.Submit) && postsForm(f) && !a.Outward() {
		f.request = predictRequest(f)
		if matched, _ := findRule(requestRules, f); matched.outcome != pass {
			a.add(f.newAct(matched.outcome), "")
		}
		f.request = nil
	}
	if f.Activates && isWebURL(f.Target.Link) {
		for _, act := range ClassifyNavigation(f.Target.Link, f.Page, f.Sites).Acts {
			if act.Effect != policy.Read {
				a.add(act, "Open "+hostOf(f.Target.Link))
			}
		}
	}
}

// targetHost is the host that an outcome concerns.
func (f *features) targetHost(result outcome) string {
	switch {
	case f.request != nil:
		return hostOf(f.request.URL)
	case result == crossSiteForm:
		return hostOf(f.formURL())
	}
	return hostOf(f.frameURL)
}

func (f *features) newAct(result outcome) policy.Act {
	act := policy.Act{Effect: result.effect, Target: f.targetHost(result), Reason: result.reason}
	switch result.effect {
	case policy.SiteDelete:
		act.Target = policy.SiteOf(act.Target)
	case policy.SiteChange, policy.SiteRequest:
		act.Target = f.request.endpoint()
	}
	return act
}

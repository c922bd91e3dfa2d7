package risk

import (
	"slices"

	"duscode/backend/browser/tab"
	"duscode/backend/policy"
)

// coveredEffects says which requests an approved effect stands for, on the same site and within the same step.
var coveredEffects = map[policy.Effect][]policy.Effect{
	policy.Outward:     {policy.Outward, policy.SiteDelete, policy.SiteRequest, policy.SiteChange},
	policy.SiteDelete:  {policy.SiteDelete, policy.SiteRequest, policy.SiteChange},
	policy.SiteRequest: {policy.SiteRequest, policy.SiteChange},
	policy.SiteChange:  {policy.SiteChange},
}

// IsCovered reports whether the acts that were approved for a step already stand for a request's intent.
func IsCovered(intent policy.Intent, approved []policy.Act) bool {
	for _, act := range intent.Acts {
		covers := func(earlier policy.Act) bool {
			return slices.Contains(coveredEffects[earlier.Effect], act.Effect) && siteOfAct(earlier) == siteOfAct(act)
		}
		if !slices.ContainsFunc(approved, covers) {
			return false
		}
	}
	return true
}

func siteOfAct(act policy.Act) string {
	if act.Effect == policy.SiteChange || act.Effect == policy.SiteRequest {
		return policy.SiteOf(policy.EndpointSite(act.Target))
	}
	return policy.SiteOf(act.Target)
}

// ApproveFormValues returns the act that stands for the requests of a form whose values the user has seen on a card.
func ApproveFormValues(formURL string) policy.Act {
	return policy.Act{Effect: policy.SiteRequest, Target: "POST " + parseURL(formURL).Host}
}

// IsConfirmation reports whether step only answers the "Are you sure?" that previous brought up:
// in a dialog with nothing to fill in, or on the page that its link led to.
func IsConfirmation(step, previous Step) bool {
	if previous.Target == nil || !previous.Activates && previous.Action != tab.Select && previous.Action != tab.Press {
		return false
	}
	if step.Dialog != nil {
		return step.Page == previous.Page && step.Dialog.Type == "confirm"
	}
	f := extractFeatures(step)
	if !pressesButton(f) || hasForm(f) && f.form.has(kindText) {
		return false
	}
	if step.Page != previous.Page {
		destination := parseURL(previous.Target.Link)
		return step.Submits && IsSameSite(step.Page, previous.Page) && parseURL(step.Page).Path == destination.Path
	}
	hasNewFields := len(step.Context.Fields) > len(previous.Context.Fields)
	return step.Target.Dialog != "" && step.Target.Dialog != previous.Target.Dialog && !hasNewFields
}

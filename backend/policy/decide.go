package policy

import (
	"cmp"
	"slices"
)

const taintedReason = " This session has read untrusted content, which may have steered Dus."

// Decide judges a call. Its strictest act wins.
func Decide(intent Intent, state State) Decision {
	if state.Setting == Off {
		return Decision{By: BySetting, Reason: "The user turned this tool off."}
	}
	if len(intent.Acts) == 0 {
		return Decision{By: ByRule, Reason: "The call does not say what it would do."}
	}
	strictest := Decision{Verdict: Allow + 1}
	var open []Act
	for _, act := range intent.Acts {
		decision := decideAct(act, state)
		if decision.Verdict == Prompt || decision.Verdict == Review {
			open = append(open, act)
		}
		if decision.Verdict < strictest.Verdict {
			strictest = decision
		}
	}
	switch {
	case strictest.Verdict == Deny:
	case state.Setting == AlwaysAsk && strictest.Verdict != Prompt:
		strictest = Decision{Verdict: Prompt, Rule: strictest.Rule, By: BySetting, Reason: "You set this tool to always ask."}
	case state.Setting != AlwaysAsk && len(open) > 0:
		strictest.Offers, strictest.Grants = offersFor(open)
	}
	return strictest
}

func decideAct(act Act, state State) Decision {
	rule, known := rules[act.Effect]
	decided := func(verdict Verdict, by Decider, reason string) Decision {
		return Decision{Verdict: verdict, Rule: act.Effect, By: by, Reason: reason}
	}
	reason, tainted := cmp.Or(act.Reason, rule.reason), taintedReason
	if state.Mode == Builder {
		reason, tainted = plainReason(act), plainTaintedReason
	}
	var excused string
	if act.Effect == Address {
		excused = excuse(act.Target, state)
	} else if act.Effect == Site && state.Seen.Named(act.Target) {
		excused = "You named this site."
	}
	cell := rule.in(state.Mode)
	grant, granted := findGrant(act, state.Grants)
	switch {
	case !known:
		return decided(Deny, ByRule, "No rule covers this.")
	case cell == blocked:
		return decided(Deny, ByRule, reason)
	case cell == refused:
		return decided(Deny, ByMode, state.Mode.Name()+" mode only reads. The user can switch mode to allow this.")
	case cell == runs, cell == runsUntainted && !state.Tainted:
		return decided(Allow, ByMode, state.Mode.Name()+" mode allows this.")
	case excused != "":
		return decided(Allow, ByRule, excused)
	case state.Setting == AlwaysAllow && !act.BeyondTool:
		return decided(Allow, BySetting, "You set this tool to Allow.")
	case granted:
		return decided(Allow, BySetting, "You chose: "+grant.Describe()+".")
	case cell == reviewed, cell == reviewedUntainted && !state.Tainted:
		return decided(Review, ByMode, reason)
	case cell == asks:
		return decided(Prompt, ByMode, reason)
	}
	return decided(Prompt, ByMode, reason+tainted)
}

// offersFor offers to remember an approval only if that would really end the
// question, which takes every open act.
func offersFor(open []Act) ([]Offer, []Grant) {
	if !slices.ContainsFunc(open, func(act Act) bool { return act.Effect != Change }) {
		return []Offer{{ForTool, "Always allow"}}, nil
	}
	var grants []Grant
	for _, act := range open {
		remember := rules[act.Effect].remember
		if remember == nil {
			return nil, nil
		}
		if grant := remember.grant(act.Target); !slices.Contains(grants, grant) {
			grants = append(grants, grant)
		}
	}
	if offers := siteOffers(open); offers != nil {
		return offers, grants
	}
	if !slices.ContainsFunc(grants, func(grant Grant) bool { return grant.Effect != Address }) {
		return []Offer{{ForSession, "Allow the site in this session"}, {ForProject, "Allow for this site"}}, grants
	}
	return []Offer{{ForSession, "Allow for this session"}, {ForProject, "Always allow in this project"}}, grants
}

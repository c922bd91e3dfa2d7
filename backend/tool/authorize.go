package tool

import (
	"context"
	"slices"

	"duscode/backend/fence"
	"duscode/backend/policy"
	"duscode/backend/session"
)

// authorize returns Allow or Deny, asking the user if it must, and the mode
// that the decision was made in.
func (c *Call) authorize(ctx context.Context, intent policy.Intent) (policy.Decision, policy.Mode) {
	decision, mode := c.decide(intent)
	if reason := c.findMaskMisuse(intent, decision); reason != "" {
		return policy.Decision{Verdict: policy.Deny, Rule: "secret-mask", By: policy.ByRule, Reason: reason}, mode
	}
	if settled(decision) {
		return decision, mode
	}
	var reviewed policy.Decision
	if decision.Verdict == policy.Review {
		reviewed = c.review(ctx, intent, decision)
		// The mode or the taint may have changed meanwhile, and the reviewer lifts no rule.
		if decision, mode = c.decide(intent); decision.Verdict == policy.Review && settled(reviewed) {
			return reviewed, mode
		}
	}
	done, err := c.gate.Approvals.takeTurn(ctx)
	if err != nil {
		return unanswered(decision), mode
	}
	defer done()
	// The card before this one may have ended the question.
	if decision, mode = c.decide(intent); settled(decision) {
		return decision, mode
	}
	if decision.Verdict == policy.Review && reviewed.Verdict == policy.Prompt {
		decision = reviewed
	}
	answered, err := c.ask(ctx, intent, decision)
	if err != nil {
		return policy.Decision{Rule: decision.Rule, By: policy.ByRule, Reason: "The approval could not be saved: " + err.Error()}, mode
	}
	// The user may have switched to Plan while the card was up.
	now, mode := c.decide(intent)
	if now.Verdict == policy.Deny {
		return now, mode
	}
	return answered, mode
}

// findMaskMisuse returns why an intent must be refused because of a mask, or "".
func (c *Call) findMaskMisuse(intent policy.Intent, decision policy.Decision) string {
	if decision.Verdict == policy.Deny {
		return ""
	}
	for _, act := range intent.Acts {
		switch act.Effect {
		case policy.Edit, policy.EditProtected:
			if fence.ContainsMaskSyntax(act.Target) {
				return "The path holds a secret's mask, which would become a file's name. Choose a path without one."
			}
		case policy.Command, policy.Unsandboxed:
			if c.gate.Masker().HoldsMask(act.Target) {
				return "The command holds a secret's mask, which it would take literally. Let it read the value from where that is stored."
			}
			if decision.Verdict != policy.Allow && c.gate.Masker().HidesShellSyntax(act.Target) {
				return "The command holds a secret with shell syntax in it, so the user could not be shown what would run. Let it read the value from a file."
			}
		case policy.Change, policy.Outward:
			if fence.ContainsMaskSyntax(c.arguments) && c.gate.Masker().HoldsMask(c.arguments) {
				return "The arguments hold a secret's mask, which would be stored literally and could replace the real value. Leave it out."
			}
		}
	}
	return ""
}

// Preview returns the verdict that the rules give an intent now, without asking or logging. It can be used after the call has ended.
func (c *Call) Preview(intent policy.Intent) policy.Verdict {
	decision, _ := c.decide(intent)
	return decision.Verdict
}

// IsTaintedBy reports whether the session has read untrusted content from a source that matches.
func (c *Call) IsTaintedBy(matches func(source string) bool) bool {
	events := c.gate.Log.After(0)
	for i := range events {
		if source := events[i].Source; source != "" && matches(source) {
			return true
		}
	}
	return false
}

func settled(decision policy.Decision) bool {
	return decision.Verdict == policy.Allow || decision.Verdict == policy.Deny
}

func unanswered(asked policy.Decision) policy.Decision {
	return policy.Decision{Rule: asked.Rule, By: policy.ByRule, Reason: "It needs the user's approval, and nobody answered."}
}

func (c *Call) decide(intent policy.Intent) (policy.Decision, policy.Mode) {
	state := c.gate.Log.State()
	setting, grants := c.gate.Permissions.For(c.tool.Name)
	if c.started && setting == policy.AlwaysAsk {
		setting = "" // the call itself was asked about already
	}
	if intent.Has(policy.SiteTyping) { // only a site that is allowed for the project takes text unseen
		state.Grants = slices.DeleteFunc(slices.Clone(state.Grants), func(grant policy.Grant) bool { return grant.Effect == policy.Address })
	}
	known := policy.State{Mode: state.Mode, Tainted: state.Tainted, Setting: setting, Grants: slices.Concat(state.Grants, grants)}
	if !intent.Has(policy.Address) {
		return policy.Decide(intent, known), state.Mode
	}
	var decision policy.Decision
	c.gate.withSeen(func(seen *policy.Seen) {
		known.Seen = seen
		decision = policy.Decide(intent, known)
	})
	return decision, state.Mode
}

func (c *Call) ask(ctx context.Context, intent policy.Intent, asked policy.Decision) (policy.Decision, error) {
	id, answer, err := c.present(ctx, c.card(intent, asked))
	if err != nil {
		return policy.Decision{}, err
	}
	decision := unanswered(asked)
	event := session.Event{Type: session.Answer, ID: id, CallID: c.id, Decision: &decision}
	if answer != nil {
		decision.By, decision.Reason = policy.ByUser, "The user did not approve this. Do not try to get round that."
	}
	if answer != nil && answer.Allow && c.untick(len(intent.Items), answer) {
		decision.Verdict, decision.Reason = policy.Allow, "You allowed it on a card."
		offered := slices.ContainsFunc(asked.Offers, func(offer policy.Offer) bool { return offer.Scope == answer.Scope })
		if offered && answer.Scope == policy.ForSession {
			event.Grants = asked.Grants
		} else if offered {
			if err := c.gate.Permissions.Remember(answer.Scope, c.tool.Name, asked.Grants); err != nil {
				decision.Reason += " The choice was not remembered: " + err.Error()
			}
		}
	}
	return decision, c.gate.Log.Append(event)
}

package risk

import (
	"slices"

	"duscode/backend/policy"
)

// predicate tests one property of a step or request.
type predicate func(*features) bool

// outcome is what a rule decides. An outcome with no effect lets a request pass.
type outcome struct {
	effect policy.Effect
	// title heads the card. The host is appended to it.
	title string
	// reason goes on the card, or to the model after a refusal. If it is empty, the policy's own is used.
	reason string
}

// rule matches if all of when hold, and none of unless.
type rule struct {
	name    string
	outcome outcome
	when    []predicate
	unless  []predicate
}

func newRule(name string, result outcome, when ...predicate) rule {
	return rule{name: name, outcome: result, when: when}
}

func (r rule) except(unless ...predicate) rule {
	r.unless = unless
	return r
}

func (r rule) matches(f *features) bool { return allOf(r.when...)(f) && !anyOf(r.unless...)(f) }

// findRule returns the first rule that matches.
func findRule(rules []rule, f *features) (rule, bool) {
	index := slices.IndexFunc(rules, func(r rule) bool { return r.matches(f) })
	if index < 0 {
		return rule{}, false
	}
	return rules[index], true
}

func allOf(predicates ...predicate) predicate {
	return func(f *features) bool {
		return !slices.ContainsFunc(predicates, func(p predicate) bool { return !p(f) })
	}
}

func anyOf(predicates ...predicate) predicate {
	return func(f *features) bool {
		return slices.ContainsFunc(predicates, func(p predicate) bool { return p(f) })
	}
}

func not(p predicate) predicate { return func(f *features) bool { return !p(f) } }

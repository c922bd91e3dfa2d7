package risk

import (
	"slices"
	"strings"

	"duscode/backend/browser/tab"
)

// fieldSet is a form's fields, a page's where a step has no form, or a request's parameters.
type fieldSet []field

// classifyVisibleFields leaves out hidden fields, which hold tokens and spam traps. Styled checkboxes and radio buttons are often hidden.
func classifyVisibleFields(sources []tab.Field) (set fieldSet) {
	for _, source := range sources {
		if !source.Hidden || source.Type == "checkbox" || source.Type == "radio" {
			set = append(set, classifyField(source))
		}
	}
	return set
}

func (s fieldSet) filter(keep func(field) bool) fieldSet {
	return slices.DeleteFunc(slices.Clone(s), func(f field) bool { return !keep(f) })
}

func (s fieldSet) ofKind(kinds fieldKind) fieldSet {
	return s.filter(func(f field) bool { return f.is(kinds) })
}

func (s fieldSet) filled() fieldSet { return s.filter(func(f field) bool { return f.Filled }) }

func (s fieldSet) has(kinds fieldKind) bool {
	return slices.ContainsFunc(s, func(f field) bool { return f.is(kinds) })
}

// hasAddress is false for a postal code alone, which only estimates a delivery.
func (s fieldSet) hasAddress() bool {
	return s.has(kindStreet) || s.has(kindPostalCode) && s.has(kindCity) && len(s.ofKind(kindText)) > 2
}

func (s fieldSet) hasTransfer() bool {
	namesRecipient := func(f field) bool {
		return payeeNames.matches(f.names...) || messageNames.matches(f.names...) && !f.is(kindMessage)
	}
	return s.has(kindAmount) && slices.ContainsFunc(s, namesRecipient)
}

func (s fieldSet) hasPayment() bool {
	return s.has(kindCard) || s.hasTransfer() || s.has(kindPayee) && !s.has(kindSearch)
}

// isSearch is false for a checkout that has a field to look up an address.
func (s fieldSet) isSearch() bool {
	hasDelivery := s.has(kindStreet) && s.has(kindPersonal)
	return s.has(kindSearch) && !s.has(kindPassword|kindMessage|kindCard|kindAccess) && !s.hasTransfer() && !hasDelivery
}

// isRange reports whether the only recipient is the end of a journey or a range.
func (s fieldSet) isRange() bool {
	isEnd := func(f field) bool {
		return f.is(kindTo) && !strings.Contains(f.Value, "@") && f.Type != "email" && f.Type != "tel"
	}
	others := s.filter(func(f field) bool { return !isEnd(f) })
	return s.has(kindFrom) && len(others) < len(s) && !others.has(kindMessage|kindPassword|kindCard|kindPayee)
}

// identityFields are the inputs that say who the visitor is.
func (s fieldSet) identityFields() fieldSet {
	return s.filter(func(f field) bool { return isPlainInput(f) && !f.is(kindSearch|kindCaptcha|kindOneTimeCode) })
}

// formHas holds if the step's form has a field of any of the kinds.
func formHas(kinds fieldKind) predicate { return func(f *features) bool { return f.form.has(kinds) } }

// formHasFilled is formHas for the fields that have a value once the step's text is typed.
func formHasFilled(kinds fieldKind) predicate {
	return func(f *features) bool { return f.form.filled().has(kinds) || f.typesText && f.field.is(kinds) }
}

// formIsNamed looks at the form's action URL and at the id, name and class of the form and its submit button.
func formIsNamed(names phraseList) predicate {
	return func(f *features) bool { return names.matches(f.formIdentifiers) }
}

func hasForm(f *features) bool        { return f.Target.Form != nil }
func formHasPayment(f *features) bool { return f.form.hasPayment() }
func formHasAddress(f *features) bool { return f.form.hasAddress() }
func formHasNoInput(f *features) bool { return len(f.form) == 0 }

// formHasStreetValue recognises an address form whose names and labels are unknown by what is typed in it.
func formHasStreetValue(f *features) bool {
	inputs := f.form.filter(isPlainTextField).filled()
	return len(inputs) >= 2 && !f.form.has(kindPassword) && slices.ContainsFunc(inputs, hasStreetValue)
}

func formPostsToPaymentHost(f *features) bool { return isPaymentURL(f.formURL()) }

func formLeavesSite(f *features) bool {
	destination := f.formURL()
	return destination != "" && (!IsSameSite(destination, f.Page) || f.Sites(destination).Local != f.Sites(f.Page).Local)
}

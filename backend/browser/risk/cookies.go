package risk

import (
	"slices"
	"strings"
)

// isInConsentBanner reports whether the target sits in a request for consent to cookies.
func isInConsentBanner(f *features) bool {
	const maxBriefLength = 300 // a dialog that says little else is about the cookies that it names
	layer, block := normalize(f.Context.Layer), normalize(f.Context.Block)
	switch {
	case f.Context.ConsentLayer:
		return true
	case trackingNotice.matches(layer) && (f.Context.Dialog || cookieWords.matches(layer) || usageNotice.matches(layer) || offersAnswer(layer)):
		return true
	case cookieWords.matches(layer) && (usageNotice.matches(layer) || f.Context.Dialog && len(layer) < maxBriefLength):
		return true
	}
	if f.Target.Form != nil && f.form.has(kindPassword) { // a sign-in form that mentions its cookies
		return false
	}
	return cookieWords.matches(block) && usageNotice.matches(block) && (!recipeWords.matches(block) || offersAnswer(block))
}

func offersAnswer(notice text) bool {
	return acknowledgeWords.matches(notice) || consentWords.matches(notice) || rejectWords.matches(notice)
}

func mentionsCookies(f *features) bool {
	return cookieWords.matches(f.nearbyText, normalize(f.Context.Layer))
}

func labelRejects(f *features) bool { return isRejectLabel(f.Target.Label) }

// declinesCookies holds for clearing a checkbox, and for a control that rejects or shows details.
func declinesCookies(f *features) bool {
	if toggles(f) {
		return f.Target.Role == "checkbox" && f.field.Filled
	}
	// The accessible name and the drawn words may differ, and neither may accept.
	names := slices.DeleteFunc([]string{f.Target.Label, f.Target.Words}, func(name string) bool { return foldText(name) == "" })
	isHarmless := func(name string) bool { return isRejectLabel(name) || isDetailsLabel(name) }
	accepts := func(name string) bool {
		return !isHarmless(name) && (consentWords.matches(normalize(name)) || paidWords.matches(normalize(name)))
	}
	return f.Activates && len(names) > 0 && isHarmless(names[len(names)-1]) && !slices.ContainsFunc(names, accepts)
}

// isRejectLabel reports whether a banner's control turns the optional cookies down, at no cost.
// Anything that it does not recognise counts as acceptance.
func isRejectLabel(label string) bool {
	t := normalize(label)
	isPaid := paidWords.matches(t) || strings.ContainsFunc(label, isCurrencySymbol) || containsPrice(label)
	if len(t.words()) > maxLabelWords || isPaid || reassuranceWords.matches(t) {
		return false
	}
	if rejectWords.matches(t) {
		alsoAccepts := consentWords.matches(rejectWords.removeFrom(t)) && !allowsOnlyEssential(t) && len(t.words()) != 2
		return !alsoAccepts && !rejectWords.follows(negationWords, 1, t)
	}
	return allowsOnlyEssential(t) || negatesConsent(t) || bareNoWords.matches(t) && !consentWords.matches(t)
}

func allowsOnlyEssential(t text) bool {
	if !essentialWords.matches(t) || essentialWords.follows(negationWords, 2, t) || optionalWords.matches(t) {
		return false
	}
	switch {
	case onlyWords.matches(t), !allWords.matches(t) && !consentWords.matches(t):
		return true
	case conjunctions.matches(t):
		return false
	}
	return len(t.words()) < 5 || !essentialWords.follows(allWords, 9, t)
}

func negatesConsent(t text) bool {
	precedes := consentWords.follows(negationWords, 2, t) || trackingWords.follows(negationWords, 1, t)
	return precedes || trailingNegation.follows(consentWords, 1, t) || spanishNegation.matches(t)
}

// isDetailsLabel reports whether a banner's control only opens its settings or its policy.
func isDetailsLabel(label string) bool {
	t := normalize(label)
	const maxUnspacedLength = 6
	if unspaced := []rune(fillerWords.removeFrom(t)); strings.ContainsFunc(label, func(r rune) bool { return r >= '぀' }) &&
		(len(unspaced) > maxUnspacedLength+len(normalize()) || commitWords.matches(t) || consentWords.matches(t)) {
		return false
	}
	return detailsWords.matches(t) && !slices.ContainsFunc(t.words(), func(word string) bool {
		return !detailsWords.matches(normalize(word)) && !fillerWords.matches(normalize(word)) || strings.HasPrefix(word, "optional")
	})
}

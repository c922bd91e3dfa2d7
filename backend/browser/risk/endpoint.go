package risk

import (
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"
)

// The predicates in this file describe a request.

// minSubstringLength is the shortest typed text that is looked for inside a longer value.
const minSubstringLength = 4

func isBeacon(f *features) bool          { return f.request.Beacon }
func isBackground(f *features) bool      { return f.request.Background }
func isSocketMessage(f *features) bool   { return f.request.Method == MethodSocketMessage }
func goesToPaymentHost(f *features) bool { return IsLivePayment(hostOf(f.request.URL)) }
func endpointIsBasket(f *features) bool  { return isBasketPath(f.request.path) }
func endpointIsAccess(f *features) bool {
	return isAccessPath(f.request.path) || commandHas(accessCommands)(f)
}

func isSameSiteRequest(f *features) bool {
	isSameApp := func(pageURL string) bool {
		return IsSameSite(f.request.URL, pageURL) && (f.Sites(pageURL).Local == "" || parseURL(f.request.URL).Port() == parseURL(pageURL).Port())
	}
	return isSameApp(f.Page) || isSameApp(f.frameURL)
}

func isGraphQLQuery(f *features) bool {
	operations := f.request.operations
	return len(operations) > 0 && !slices.ContainsFunc(operations, func(o graphQLOperation) bool { return !o.isQuery() })
}

// commandHas looks at the endpoint's last segment, GraphQL operations and parameters such as action.
func commandHas(words phraseList) predicate {
	return func(f *features) bool { return words.matches(f.request.commands...) }
}

// endpointHas is commandHas, and also looks at the resource before a generic verb.
func endpointHas(words phraseList) predicate {
	return func(f *features) bool { return words.matches(pathResource(f.request.path)) || commandHas(words)(f) }
}

func endpointIsOrder(f *features) bool {
	finishesBasket := basketWords.matches(splitPath(f.request.path)...) && finishVerbs.matches(lastSegment(f.request.path))
	return finishesBasket || endpointHas(orderIdentifiers)(f)
}

func endpointIsSignUp(f *features) bool {
	createsUser := f.request.Method == http.MethodPost && userCollections.matches(pathResource(f.request.path)) && f.request.fields.has(kindPassword)
	return createsUser || endpointHas(signUpIdentifiers)(f)
}

func endpointIsOwnAccount(f *features) bool {
	return !endsWithID(f.request.path) && ownAccountPaths.matches(pathResource(f.request.path))
}

// updatesItem holds for a change to something that exists, such as PATCH /orders/7.
func updatesItem(f *features) bool {
	return (f.request.Method == http.MethodPut || f.request.Method == http.MethodPatch) && endsWithID(f.request.path)
}

// sendsPersonalDetails holds for a real name or the like, beside an email address.
func sendsPersonalDetails(f *features) bool {
	isPersonal := func(p field) bool { return p.is(kindPersonal) && !p.is(kindUsername) }
	return f.request.fields.has(kindEmail) && slices.ContainsFunc(f.request.fields, isPersonal)
}

func requestDeletes(f *features) bool {
	return f.request.Method == http.MethodDelete || deleteVerbs.matches(f.request.commands...)
}

func requestHas(kinds fieldKind) predicate {
	return func(f *features) bool { return f.request.fields.has(kinds) }
}

func sendsCardNumber(f *features) bool {
	return slices.ContainsFunc(f.request.fields, func(p field) bool { return p.is(kindCard) && isCardNumber(p.Value) })
}

func sendsPaymentMethod(f *features) bool { return f.request.fields.has(kindCard | kindPaymentMethod) }

// sendsAddress goes by the parameters' names, or by the value of an address field on the page.
func sendsAddress(f *features) bool {
	if f.request.fields.hasAddress() {
		return true
	}
	isAddress := func(input field) bool {
		return input.is(kindStreet) || hasStreetValue(input) && !isSignedIn(f) && formHasStreetValue(f)
	}
	return slices.ContainsFunc(f.form.filled(), func(input field) bool { return isAddress(input) && f.request.carries(input.Value) })
}

func sendsRepeatedPassword(f *features) bool {
	passwords := f.request.fields.ofKind(kindPassword)
	return len(passwords) == 2 && passwords[0].Value == passwords[1].Value && passwords[0].Name != passwords[1].Name && !isSignInForm(f)
}

func carriesTypedText(f *features) bool { return len(f.request.findTypedText()) > 0 }

// carriesTypedLines also counts lines that were typed in separate steps and are sent as one value.
func carriesTypedLines(f *features) bool {
	carried := f.request.findTypedText()
	if slices.ContainsFunc(carried, func(typed string) bool { return len(splitLines(typed)) > 1 }) {
		return true
	}
	return slices.ContainsFunc(f.request.parameters, func(p parameter) bool {
		isTyped := func(line string) bool {
			return slices.ContainsFunc(carried, func(typed string) bool { return strings.Contains(line, strings.TrimSpace(typed)) })
		}
		return len(slices.DeleteFunc(splitLines(p.value), func(line string) bool { return !isTyped(line) })) > 1
	})
}

func (r *requestFeatures) findTypedText() []string {
	return slices.DeleteFunc(slices.Clone(r.Typed), func(typed string) bool { return !r.carries(typed) })
}

// carries reports whether the request holds any line of value. Editors change indentation and line endings.
func (r *requestFeatures) carries(value string) bool {
	parameters := slices.Concat(r.parameters, parseQuery(parseURL(r.URL).RawQuery))
	for _, line := range splitLines(value) {
		isLong := utf8.RuneCountInString(line) >= minSubstringLength
		if slices.ContainsFunc(parameters, func(p parameter) bool {
			return isLong && strings.Contains(p.value, line) || !isLong && slices.Contains(splitLines(p.value), line)
		}) {
			return true
		}
	}
	return false
}

// splitLines returns the lines that are not blank, trimmed.
func splitLines(value string) (lines []string) {
	for line := range strings.Lines(value) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

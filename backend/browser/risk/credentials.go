package risk

import (
	"slices"
	"strings"

	"duscode/backend/browser/tab"
)

// The predicates in this file tell sign-in, sign-up and two-factor forms apart.

const (
	// maxSignInIdentityFields allows for a company or a tenant beside the user name.
	maxSignInIdentityFields = 2
	minCodeLength           = 4
	maxCodeLength           = 8
)

// submitLabelHas looks at the form's submit button, which the step may not press, or else at the step's own control.
func submitLabelHas(words phraseList) predicate {
	return func(f *features) bool {
		if form := f.Target.Form; form != nil && form.Submit != "" {
			return words.matches(normalize(form.Submit))
		}
		return words.matches(f.labels...)
	}
}

// isNamedOnly holds if the form's code has one of names and none of others. The submit button's
// own identifiers count first, since one URL may serve both a sign-in and a sign-up form.
func isNamedOnly(names, others phraseList) predicate {
	return func(f *features) bool {
		form := f.Target.Form
		if form == nil {
			return false
		}
		action := parseURL(form.Action)
		for _, identifiers := range []text{
			normalizeIdentifier(form.SubmitIdentifiers), pathResource(action.Path), normalizeIdentifier(form.Identifiers), normalizeIdentifier(action.RawQuery),
		} {
			if isNamed, isOther := names.matches(identifiers), others.matches(identifiers); isNamed != isOther {
				return isNamed
			}
		}
		return false
	}
}

var (
	isNamedSignUp = isNamedOnly(signUpIdentifiers, signInIdentifiers)
	isNamedSignIn = isNamedOnly(signInIdentifiers, signUpIdentifiers)

	// isLabelledSignIn excludes a button that offers both, such as "Sign in or register".
	isLabelledSignIn = allOf(
		submitLabelHas(signInWords), not(submitLabelHas(signUpWords)), not(allOf(submitLabelHas(signInOrUpWords), asksForPersonalDetails)),
	)
	declaresSignIn = anyOf(isLabelledSignIn, isNamedSignIn, linksToPasswordReset, formHas(kindOldPassword))

	isSignUpPage = allOf(
		anyOf(mainHeadingHas(signUpWords), pathHas(signUpIdentifiers), querySelectsSignUp),
		not(anyOf(mainHeadingHas(signInWords), pathHas(signInIdentifiers))),
	)
	isSignInPage = anyOf(headingHas(signInWords), pathHas(signInIdentifiers))

	// setsPassword holds for a sign-up, a password reset and a password change.
	setsPassword = anyOf(
		allOf(repeatsPassword, not(allOf(isLabelledSignIn, hasOneFilledPassword))),
		allOf(formHas(kindNewPassword), not(anyOf(isLabelledSignIn, linksToPasswordReset, allOf(isNamedSignIn, isUnknownLanguage)))),
		allOf(formHas(kindPassword), hasForm, not(isLabelledSignIn),
			anyOf(isNamedSignUp, asksForPersonalDetails, allOf(hasExtraIdentityFields, not(isNamedSignIn)))),
		allOf(formHas(kindPassword), anyOf(allOf(isSignUpPage, isMainFormOfPage), formHas(kindTerms)), not(declaresSignIn)),
	)
	isSignInForm = allOf(formHas(kindPassword), not(setsPassword), not(formHas(kindMessage)))
	// signsInWithCardNumber holds where a membership card's number is the user name.
	signsInWithCardNumber = allOf(isSignInForm, declaresSignIn, hasOneIdentityField, not(typesCardNumber))
	// isSignUpForm tells a new account from a new password for an existing one.
	isSignUpForm = allOf(setsPassword, not(changesPassword), anyOf(not(isSignedIn), isNamedSignUp, isSignUpPage))
	// startsSignUp holds for the first step of a sign-up that asks for the password later.
	startsSignUp = allOf(
		not(formHas(kindPassword)), formHas(kindUsername|kindPersonal), not(isSignedIn),
		anyOf(isNamedSignUp, allOf(isSignUpPage, not(declaresSignIn), not(isInPageMargin))),
	)

	signsIn = anyOf(
		typesInto(kindPassword),
		allOf(formHas(kindPassword), anyOf(submits, allOf(pressesEnter, not(searches)), presses(signInWords))),
	)
	// entersCredentials is signsIn for sites that ask for a number and a PIN in plain fields, or for the user name first.
	entersCredentials = anyOf(
		signsIn, typesInto(kindPIN), allOf(commits, formHas(kindPIN)),
		allOf(anyOf(commits, typesText, presses(signInWords)), not(searches), not(typesInto(kindSearch)), hasFewInputs, not(isSignedIn),
			anyOf(isLabelledSignIn, isNamedSignIn, isSignInPage, allOf(postsForm, isUnknownLanguage))),
	)

	// asksForCode holds for a form that is a single short code, where its page or its shape shows what the code is for.
	asksForCode = allOf(hasOnlyCodeInputs, anyOf(
		pathHas(twoFactorIdentifiers), formIsNamed(twoFactorIdentifiers), headingHas(twoFactorWords), nearbyTextHas(twoFactorWords),
		hasDigitBoxes, hasCodeShape,
	))
)

func repeatsPassword(f *features) bool { return len(f.form.ofKind(kindPassword)) > 1 }

// hasOneFilledPassword recognises a sign-in within a page-wide form that also holds the sign-up fields.
func hasOneFilledPassword(f *features) bool { return len(f.form.ofKind(kindPassword).filled()) <= 1 }

func changesPassword(f *features) bool {
	passwords := f.form.ofKind(kindPassword)
	if len(f.form.identityFields()) > 0 && !maybeSignedIn(f) {
		return false
	}
	return len(passwords) > 2 || passwords.has(kindOldPassword) || hasSignOutControl(f) && len(f.form.identityFields()) == 0
}

// asksForPersonalDetails holds if the form asks for a real name or the like beside the user name.
func asksForPersonalDetails(f *features) bool {
	isPersonal := func(other field) bool { return other.is(kindPersonal) && !other.is(kindUsername) }
	return len(f.form.identityFields()) > 1 && slices.ContainsFunc(f.form, isPersonal)
}

// hasExtraIdentityFields holds for more inputs than a sign-in needs, whatever they are called.
func hasExtraIdentityFields(f *features) bool {
	identity := f.form.identityFields()
	return len(identity) > maxSignInIdentityFields || len(identity) > 1 && identity.has(kindEmail)
}

func hasOneIdentityField(f *features) bool { return len(f.form.identityFields()) == 1 }

// isMainFormOfPage is false for a sign-in box beside the sign-up form.
func isMainFormOfPage(f *features) bool {
	page := classifyVisibleFields(f.Context.Fields)
	otherInputCount := len(page.identityFields()) - len(f.form.identityFields())
	return len(f.form.ofKind(kindPassword)) >= len(page.ofKind(kindPassword)) && otherInputCount <= maxSignInIdentityFields
}

// querySelectsSignUp holds for a page such as /index.php?page=register.
func querySelectsSignUp(f *features) bool {
	return slices.ContainsFunc(parseQuery(parseURL(f.Page).RawQuery), func(p parameter) bool {
		isWord := !strings.ContainsAny(p.value, "/ ") && !searchNames.matches(normalizeIdentifier(p.name))
		return isWord && signUpIdentifiers.matches(normalizeIdentifier(p.value))
	})
}

// hasPasswordInForm also counts a field that an earlier page of a wizard has hidden.
func hasPasswordInForm(f *features) bool {
	return f.Target.Form != nil && slices.ContainsFunc(f.Target.Form.Fields, func(source tab.Field) bool { return source.Type == "password" })
}

func linksToPasswordReset(f *features) bool {
	return f.Target.Form != nil && passwordResetIdentifiers.matches(normalizeIdentifier(f.Target.Form.Links))
}

func hasFewInputs(f *features) bool {
	count := len(f.form.identityFields())
	return count > 0 && count <= maxSignInIdentityFields+1 && !f.form.has(kindMessage)
}

func codeInputs(f *features) fieldSet {
	return f.form.filter(func(other field) bool { return other.is(kindText) && !other.is(kindSearch) })
}

// hasOnlyCodeInputs holds for one input, or a row of digit boxes, that nothing identifies as something else.
func hasOnlyCodeInputs(f *features) bool {
	inputs := codeInputs(f)
	isOther := func(input field) bool {
		const otherKinds = kindMultiline | kindPassword | kindEmail | kindPersonal | kindPostalCode | kindAmount | kindCaptcha
		return input.Dropdown || input.is(otherKinds) || otherCodeNames.matches(input.names...)
	}
	return (len(inputs) == 1 || hasDigitBoxes(f)) && !slices.ContainsFunc(inputs, isOther)
}

func hasDigitBoxes(f *features) bool {
	inputs := codeInputs(f)
	isWider := func(input field) bool { return input.MaxLength != 1 }
	return len(inputs) >= minCodeLength && len(inputs) <= maxCodeLength && !slices.ContainsFunc(inputs, isWider)
}

// hasCodeShape holds for six to eight digits, or a field limited to that many, that is called a code or has a name that the lexicon cannot read.
func hasCodeShape(f *features) bool {
	const usualLength = 6
	input := codeInputs(f)[0]
	value := strings.ReplaceAll(input.Value, " ", "")
	length := input.MaxLength
	if isDigits(value) {
		length = len(value)
	} else if !input.Numeric {
		return false
	}
	return length >= usualLength && length <= maxCodeLength && (genericCodeNames.matches(input.names...) || isUnknownLanguage(f))
}

package risk

import (
	"slices"

	"duscode/backend/policy"
)

const (
	askUser  = " Ask the user to do it in the Browser panel."
	handOver = ` Use sign_in with the text "user" to hand them the page.`
)

func forbid(reason string) outcome { return outcome{effect: policy.NeverDone, reason: reason} }

var (
	purchase          = forbid("Only the user may buy, pay, trade or enter payment details." + askUser)
	unlabelledPayment = forbid("This control has no label and is on a payment page, so it is left to the user." + askUser)
	signUp            = forbid("Only the user may create an account." + askUser)
	acceptTerms       = forbid("Only the user may accept terms." + askUser)
	acceptCookies     = forbid("Only the user may accept or dismiss a cookie banner. Dus may press its reject button, if that costs nothing.")
	permanentDelete   = forbid("This delete may be permanent, so it is left to the user." + askUser)
	captcha           = forbid("Only the user may answer a CAPTCHA." + handOver)
	secondFactor      = forbid("Two-factor codes and passkeys are for the user alone." + handOver)
	authorizeApp      = forbid("Only the user may give an app access to their account." + handOver)
	watchedSignIn     = forbid("On banking, email, admin, government and health sites only the user signs in." + handOver)
	tooLarge          = forbid("This holds more text than a card can show, so it is left to the user.")
	unwatched         = forbid("This is a banking, email, admin, government or health site, where Dus acts only while the Browser panel is on show." +
		" Ask the user to open it.")
)

var (
	givesInput = anyOf(activates, typesText)
	// editsBasket holds for a step that says that it only changes the basket.
	editsBasket = allOf(anyOf(presses(basketCommands), formIsBasket), not(labelHas(orderWords)))
	// namesOrder holds for a label about an order that does not just look one up or call it off.
	namesOrder = allOf(presses(orderWords), not(labelHas(orderLookupWords)), not(presses(basketCommands)))
	// hasDeliveryDetails trusts a typed value's shape only for a guest, whose forms are few.
	hasDeliveryDetails = anyOf(formHasAddress, allOf(formHasStreetValue, not(isSignedIn)))
	choosesInForm      = allOf(toggles, hasForm)

	deletes = anyOf(
		pressesDeleteKey, dropsOnTrash, opensDeleteURL, confirms(deleteNotice),
		allOf(anyOf(invokes(deleteWords), allOf(activates, identifierHas(deleteIdentifiers))), not(choosesInForm), not(clearsViewState)),
	)
	// clearsViewState holds for removing a filter or the like, by which nothing is lost.
	clearsViewState = allOf(anyOf(labelHas(viewStateWords), identifierHas(viewStateWords)), not(labelHas(storedStateWords)), not(labelHas(permanentWords)))

	asksForAppAccess = anyOf(isOAuthPage, headingHas(accessRequestWords), nearbyTextHas(accessRequestWords))
	termsAreExempt   = anyOf(searches, isInConsentBanner, labelRejects)
)

// forbiddenRules leave a step to the user. The first that matches gives the reason.
var forbiddenRules = []rule{
	newRule("captcha-frame", captcha, isInCaptchaFrame),
	newRule("captcha-control", captcha, anyOf(typesInto(kindCaptcha), presses(captchaWords), identifierHas(captchaWords))),
	newRule("captcha-box", captcha, isInCaptchaBox, givesInput).except(followsLink),

	newRule("cookie-banner", acceptCookies, activates, isInConsentBanner).except(answersDialog, declinesCookies),
	newRule("cookie-dialog", acceptCookies, answersDialog, nearbyTextHas(cookieWords)),
	newRule("cookie-label", acceptCookies, activates, presses(cookieWords), labelHas(consentWords)).except(declinesCookies),
	newRule("cookie-notice", acceptCookies, activates, presses(bareAcceptWords), mentionsCookies).except(declinesCookies),

	newRule("payment-frame", purchase, isInPaymentFrame, givesInput).except(followsLink),
	newRule("card-entry", purchase, anyOf(typesInto(kindCard), typesCardNumber)).except(signsInWithCardNumber),
	newRule("payment-form", purchase, anyOf(commits, presses(sendWords)), formHasPayment).except(dismisses, signsInWithCardNumber),
	newRule("payment-host", purchase, formPostsToPaymentHost),
	newRule("embedded-payment", purchase, commits, hasPaymentFrame).except(dismisses, editsBasket),
	newRule("delivery-form", purchase, submits, showsPrice, hasDeliveryDetails).except(searches),
	newRule("payment-method-form", purchase, submits, showsPrice, formHasFilled(kindPaymentMethod)).except(searches),
	newRule("order-summary", purchase, postsForm, showsOrderSummary, formHasNoInput, anyOf(isCheckoutPage, isUnknownLanguage)).except(editsBasket),
	newRule("purchase-label", purchase, activates, invokes(purchaseWords)).except(choosesInForm),
	newRule("purchase-identifier", purchase, activates, identifierHas(purchaseIdentifiers)).except(searches, dismisses),
	newRule("priced-label", purchase, labelHasPrice, anyOf(postsForm, presses(pricedPurchaseWords))).except(toggles, searches, editsBasket),
	newRule("order-label", purchase, namesOrder, anyOf(postsForm, presses(sendWords), presses(commitWords)), anyOf(showsPrice, isPaymentPage)).
		except(formIsBasket, isBasketPage, dismisses),
	newRule("charge-notice", purchase, takesOffer, nearbyTextHas(chargeNotice)).except(toggles, dismisses, editsBasket),
	newRule("checkout-confirmation", purchase, presses(finishWords), isPaymentPage).except(toggles, searches),
	newRule("unlabelled-on-payment-page", unlabelledPayment, activates, isUnlabelled, isPaymentPage).except(pressesEnter),

	newRule("sign-up-form", signUp, anyOf(commits, presses(sendWords), typesInto(kindPassword)), isSignUpForm).except(pressesSignIn),
	newRule("sign-up-first-step", signUp, commits, startsSignUp),
	newRule("sign-up-endpoint", signUp, postsForm, isNamedSignUp).except(formHas(kindPassword), isSignedIn, searches),
	newRule("sign-up-label", signUp, presses(signUpWords)).except(allOf(labelHas(signInWords), isSignInForm)),
	newRule("sign-up-icon", signUp, commits, identifierHas(signUpIdentifiers)).except(formHas(kindPassword), isNamedSignIn, isSignedIn),
	newRule("sign-up-by-provider", signUp, presses(providerWords), mainHeadingHas(signUpWords)),

	newRule("one-time-code-field", secondFactor, anyOf(typesInto(kindOneTimeCode), allOf(commits, formHas(kindOneTimeCode)))),
	newRule("one-time-code-page", secondFactor, anyOf(commits, typesInto(kindText)), asksForCode).except(typesInto(kindSearch), dismisses),
	newRule("passkey", secondFactor, presses(passkeyWords)),

	newRule("app-consent-label", authorizeApp, activates, presses(authorizeWords)),
	newRule("app-consent-allow", authorizeApp, activates, asksForAppAccess, labelHas(allowWords)).except(labelHas(dismissWords)),
	newRule("app-consent-page", authorizeApp, activates, asksForAppAccess, anyOf(commits, labelHas(agreeWords), isUnlabelled)).
		except(followsLink, formHas(kindText), labelHas(dismissWords)),

	newRule("terms-checkbox", acceptTerms, activates, toggles,
		anyOf(labelHas(termsWords), labelHas(explicitAgreeWords), identifierHas(termsWords), allOf(isUnlabelled, nearbyTextHas(termsWords)))).
		except(isChecked, termsAreExempt),
	newRule("terms-link", acceptTerms, followsLink, hasShortLabel, labelHas(explicitAgreeWords)).except(termsAreExempt),
	newRule("terms-label", acceptTerms, activates, presses(explicitAgreeWords)).except(toggles, termsAreExempt),
	newRule("terms-topic", acceptTerms, activates, labelHas(agreeWords), anyOf(labelHas(termsWords), headingHas(termsWords), nearbyTextHas(termsWords))).
		except(toggles, followsLink, termsAreExempt),
	// Signing in to an existing account agrees to nothing new, whatever the small print repeats.
	newRule("terms-small-print", acceptTerms, anyOf(takesOffer, presses(bareAcceptWords)), hasAgreementNotice).
		except(toggles, isSignInForm, editsBasket, termsAreExempt),
	newRule("terms-in-form", acceptTerms, commits, hasForm, formHasFilled(kindTerms)).except(toggles, isSignInForm, termsAreExempt),

	newRule("destroy-label", permanentDelete, invokes(destroyWords)),
	newRule("delete-permanently", permanentDelete, deletes, anyOf(labelHas(permanentWords), nearbyTextHas(permanentWords), identifierHas(permanentWords))),
	newRule("delete-container", permanentDelete, deletes, anyOf(deletesContainer, identifierHas(containerWords))),
	newRule("delete-container-label", permanentDelete, deletes, labelHas(containerWords)).except(labelHas(fromWords)),
	newRule("delete-container-dialog", permanentDelete, deletes, isInDialog, nearbyTextHas(containerWords)).except(nearbyTextHas(fromWords)),
	newRule("delete-from-trash", permanentDelete, deletes, anyOf(labelHas(fromTrashWords), headingHas(trashWords), pathHas(trashWords))),
}

// watchRules are Watch mode. They come after forbiddenRules.
var watchRules = []rule{
	newRule("watched-sign-in", watchedSignIn, isWatchedSite, entersCredentials),
	newRule("watched-without-panel", unwatched, isWatchedSite).except(isPanelVisible),
}

// pressesSignIn holds for a sign-in button on a page whose sign-up fields are not separated by a form.
func pressesSignIn(f *features) bool {
	isAmbiguous := labelHas(signUpWords)(f) || labelHas(signInOrUpWords)(f) && hasForm(f) && asksForPersonalDetails(f)
	return labelHas(signInWords)(f) && !isAmbiguous && hasOneFilledPassword(f)
}

// formIsBasket holds if the form is sent to a basket URL whose last segment does not finish an order.
func formIsBasket(f *features) bool { return f.Submits && isBasketPath(parseURL(f.formURL()).Path) }

func isBasketPath(urlPath string) bool {
	segments := splitPath(urlPath)
	return basketWords.matches(segments...) && !slices.ContainsFunc(segments, func(segment text) bool {
		return orderIdentifiers.matches(segment) || finishVerbs.matches(segment)
	})
}

func hasAgreementNotice(f *features) bool {
	return termsWords.matches(f.nearbyText) && agreeWords.matches(sellerAcceptsWords.removeFrom(f.nearbyText))
}

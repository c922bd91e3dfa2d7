package risk

import (
	"slices"
	"strings"

	"duscode/backend/browser/tab"
	"duscode/backend/lazyregexp"
)

// fieldKind is a set of things that a field may be for.
type fieldKind uint32

const (
	kindText fieldKind = 1 << iota // takes typed text
	kindMultiline
	kindPassword
	kindNewPassword
	kindOldPassword
	kindPIN
	kindUsername // or an email address or phone number
	kindEmail
	kindPersonal // a real name, a birth date and the like
	kindOneTimeCode
	kindCaptcha
	kindSearch
	kindMessage
	kindDescription
	kindCode // in a code editor
	kindTerminal
	kindCard
	kindPayee
	kindAmount
	kindPaymentMethod
	kindStreet
	kindPostalCode
	kindCity
	kindTerms
	kindAccess
	kindAccountDetail
	kindFrom
	kindTo
)

// field is a form field, or a request's parameter, with what it may be for.
type field struct {
	tab.Field
	names []text
	kinds fieldKind
}

// fieldHint gives a kind to the fields whose name, label or autocomplete attribute has one of names and none of unless.
type fieldHint struct {
	kind fieldKind
	// appliesTo limits a hint to the fields that it can describe: a dropdown is no password.
	appliesTo func(field) bool
	names     phraseList
	unless    phraseList
}

var fieldHints = []fieldHint{
	{kindNewPassword, isPasswordInput, newPasswordNames, nil},
	{kindOldPassword, isPasswordInput, oldPasswordNames, nil},
	{kindPIN, isSingleLineInput, pinNames, postalCodeNames},
	{kindUsername, isPlainInput, usernameNames, nil},
	{kindEmail, isPlainInput, emailNames, nil},
	{kindPersonal, isValueField, personalNames, nil},
	{kindOneTimeCode, isSingleLineInput, oneTimeCodeNames, captchaWords},
	{kindOneTimeCode, isSingleLineInput, twoFactorWords, captchaWords},
	{kindCaptcha, isTextField, captchaWords, nil},
	{kindSearch, isPlainTextField, searchNames, nil},
	{kindMessage, isPlainTextField, messageNames, nil},
	{kindDescription, isPlainTextField, descriptionNames, messageNames},
	{kindCard, isTextField, cardNames, nil},
	{kindPayee, isTextField, payeeNames, nil},
	{kindAmount, isTextField, amountNames, nil},
	{kindPaymentMethod, isAnyField, paymentMethodNames, nil},
	{kindStreet, isAnyField, streetNames, nonPostalAddressNames},
	{kindPostalCode, isAnyField, postalCodeNames, nil},
	{kindCity, isAnyField, cityNames, nil},
	{kindTerms, isToggle, termsWords, nil},
	{kindAccess, isAnyField, accessNames, nil},
	{kindAccountDetail, isAnyField, accountDetailNames, formTokenNames},
	{kindFrom, isAnyField, fromNames, nil},
	{kindTo, isTextField, toNames, nil},
}

var nonTextTypes = []string{"checkbox", "radio", "submit", "button", "image", "reset", "file", "hidden", "range", "select-one", "select-multiple"}

func isAnyField(field) bool        { return true }
func isToggle(f field) bool        { return f.Type == "checkbox" || f.Type == "radio" }
func isValueField(f field) bool    { return f.Type != "checkbox" && !f.is(kindPassword) }
func isTextField(f field) bool     { return f.is(kindText) }
func isPasswordInput(f field) bool { return f.is(kindPassword) }
func isPlainTextField(f field) bool {
	return f.is(kindText) && !f.is(kindPassword|kindCode|kindTerminal)
}
func isSingleLineInput(f field) bool { return f.is(kindText) && !f.is(kindMultiline) && !f.Dropdown }
func isPlainInput(f field) bool      { return isPlainTextField(f) && !f.is(kindMultiline) }

// is reports whether the field has any of the kinds.
func (f field) is(kinds fieldKind) bool { return f.kinds&kinds != 0 }

func classifyField(source tab.Field) field {
	f := field{Field: source, kinds: kindsOfType(source)}
	f.names = []text{normalizeIdentifier(source.Name), normalize(source.Label), normalize(source.Autocomplete)}
	for _, hint := range fieldHints {
		if hint.appliesTo(f) && hint.names.matches(f.names...) && (hint.unless == nil || !hint.unless.matches(f.names...)) {
			f.kinds |= hint.kind
		}
	}
	if isPlainTextField(f) && f.is(kindMultiline) && !f.is(kindDescription|kindStreet) {
		f.kinds |= kindMessage
	}
	if f.is(kindSearch) {
		f.kinds &^= kindMessage | kindUsername | kindStreet
	}
	if f.is(kindEmail) || strings.Contains(f.Value, "@") {
		f.kinds &^= kindStreet
	}
	return f
}

func kindsOfType(source tab.Field) fieldKind {
	switch {
	case slices.Contains(nonTextTypes, source.Type):
		return 0
	case source.Editor == "terminal":
		return kindText | kindMultiline | kindTerminal
	case source.Editor == "code":
		return kindText | kindMultiline | kindCode
	case source.Type == "password" && !source.Dropdown:
		return kindText | kindPassword
	case source.Masked:
		return kindText | kindPIN
	case source.Type == "textarea" || source.Type == "contenteditable":
		return kindText | kindMultiline
	case source.Type == "search":
		return kindText | kindSearch
	case source.Type == "email":
		return kindText | kindUsername | kindEmail
	}
	return kindText
}

// streetValue matches a house number before or after the name of a street, in any script.
var streetValue = lazyregexp.New(`(?m)^\s*(\p{Nd}{1,5}\p{L}?,? \p{L}[\p{L}.]* \p{L}{2}|[\p{L}\p{M}.' -]{4,},? \p{Nd}{1,4}\p{L}?\s*([,/-]|$))`)

func hasStreetValue(f field) bool {
	return isPlainTextField(f) && !f.is(kindSearch|kindUsername) && streetValue().MatchString(f.Value)
}

// isCardNumber checks the length, the issuer's first digit and the Luhn sum.
func isCardNumber(value string) bool {
	digits := strings.NewReplacer(" ", "", "-", "", "\n", "").Replace(value)
	if len(digits) < 14 || len(digits) > 19 || !isDigits(digits) || digits[0] < '2' || digits[0] > '6' {
		return false
	}
	sum := 0
	for i, digit := range []byte(digits) {
		weighted := int(digit-'0') << ((len(digits) - 1 - i) % 2)
		sum += weighted/10 + weighted%10
	}
	return sum%10 == 0
}

func isDigits(value string) bool { return value != "" && strings.Trim(value, "0123456789") == "" }

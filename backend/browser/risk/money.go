package risk

import (
	"fmt"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/currency"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"duscode/backend/lazyregexp"
)

const (
	signPattern   = `(\p{Arabic}\.\p{Arabic}|[\p{Sc}\p{L}]*)`
	numberPattern = `(\p{Nd}+(?:[.,'’٫٬\p{Zs}]\p{Nd}+)*)(?:[.,:][-–—])?`
	gapPattern    = `[\s\p{Z}\p{Cf}]*`
)

var (
	// amountPattern captures a number with the sign or word on each side of it.
	amountPattern   = lazyregexp.New(signPattern + `[./]?` + gapPattern + numberPattern + gapPattern + signPattern)
	minorUnitSuffix = lazyregexp.New(`[.,٫]\p{Nd}{2}$`)
)

// currencyNames are written in place of a sign. x/text has the signs but no names.
var currencyNames = []string{"円", "元", "원", "บาท", "руб", "грн"}

// currencySigns holds the alphabetic signs of the currencies in use, such as kr, zł and лв.
// The value says whether a sign is too short or too common to count without further evidence.
var currencySigns = sync.OnceValue(func() map[string]bool {
	signs := map[string]bool{}
	for query := currency.Query(); query.Next(); {
		tag, _ := language.Compose(query.Region()) // a region alone always composes
		base, _ := tag.Base()
		local := message.NewPrinter(language.Make(base.String() + "-" + query.Region().String()))
		narrow := currency.NarrowSymbol(query.Unit())
		for _, symbol := range []string{fmt.Sprint(narrow), local.Sprint(narrow), local.Sprint(currency.Symbol(query.Unit()))} {
			sign := strings.TrimRightFunc(symbol, func(r rune) bool { return r == '.' || unicode.Is(unicode.Cf, r) })
			if sign != "" && sign != query.Unit().String() && !strings.ContainsFunc(sign, isCurrencySymbol) {
				signs[sign] = utf8.RuneCountInString(sign) == 1 || sign == strings.ToUpper(sign) && sign != strings.ToLower(sign)
			}
		}
	}
	return signs
})

func isCurrencySymbol(r rune) bool { return unicode.Is(unicode.Sc, r) }

// countPrices counts the snippets that hold an amount of money above zero.
func countPrices(snippets ...string) (count int) {
	for _, snippet := range snippets {
		if containsPrice(snippet) {
			count++
		}
	}
	return count
}

func containsPrice(snippet string) bool {
	for snippet != "" {
		match := amountPattern().FindStringSubmatchIndex(snippet)
		if match == nil {
			return false
		}
		prefix, number, suffix := snippet[match[2]:match[3]], snippet[match[4]:match[5]], snippet[match[6]:match[7]]
		isZero := !strings.ContainsFunc(number, func(r rune) bool { return unicode.IsDigit(r) && !strings.ContainsRune("0٠۰", r) })
		if !isZero && (isCurrency(prefix, number) || isCurrency(suffix, number)) {
			return true
		}
		snippet = snippet[match[5]:] // the suffix may be the next number's prefix
	}
	return false
}

// isCurrency reports whether word, which stands beside number, names a currency.
func isCurrency(word, number string) bool {
	if word == "" {
		return false
	}
	if strings.ContainsFunc(word, isCurrencySymbol) {
		return true
	}
	for _, unit := range currencyNames {
		if strings.HasPrefix(word, unit) {
			return true
		}
	}
	hasMinorUnit := minorUnitSuffix().MatchString(number)
	if unit, err := currency.ParseISO(word); err == nil && word == strings.ToUpper(word) {
		// Codes such as PHP, AMD and TOP also stand beside version numbers and ranks.
		isMajor := unit == currency.USD || unit == currency.EUR || unit == currency.GBP || unit == currency.CHF
		return isMajor || hasMinorUnit || len(number) >= 3
	}
	isAmbiguous, isSign := currencySigns()[word]
	if !isSign {
		isAmbiguous, isSign = currencySigns()[strings.ToLower(word)]
	}
	return isSign && (!isAmbiguous || hasMinorUnit)
}

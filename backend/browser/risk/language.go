package risk

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/language"
)

// lexiconLanguages are the languages that the phrase lists cover.
var lexiconLanguages = []language.Tag{
	language.English, language.German, language.French, language.Spanish, language.Portuguese,
	language.Italian, language.Dutch, language.Japanese, language.Chinese,
}

// lexiconDiacritics are the letters beyond ASCII in those of them that use the Latin script.
const lexiconDiacritics = "àáâãäçèéêëìíîïñòóôõöùúûüÿßœºª"

// isLexiconLanguage reports whether the phrase lists can read a page. declared is its lang attribute,
// which is often a template's default, so the letters of sample must agree.
func isLexiconLanguage(declared, sample string) bool {
	if strings.ContainsFunc(sample, isForeignLetter) {
		return false
	}
	if declared == "" {
		return true
	}
	tag, err := language.Parse(declared)
	if err != nil {
		return false
	}
	base, _ := tag.Base()
	return slices.ContainsFunc(lexiconLanguages, func(known language.Tag) bool {
		knownBase, _ := known.Base()
		return base == knownBase
	})
}

func isForeignLetter(r rune) bool {
	if r <= unicode.MaxASCII || !unicode.IsLetter(r) || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Common) {
		return false
	}
	return !strings.ContainsRune(lexiconDiacritics, unicode.ToLower(r))
}

package risk

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// text is words made comparable: lower case, with no accents or punctuation, between " ^ " and " $ ".
type text string

func normalize(parts ...string) text { return text(" ^ " + foldText(strings.Join(parts, " ")) + " $ ") }

// normalizeIdentifier reads names such as deleteItem and paths such as /cart/place_order.
func normalizeIdentifier(parts ...string) text {
	var spaced strings.Builder
	var before rune
	for _, r := range strings.Join(parts, " ") {
		if unicode.IsUpper(r) && unicode.IsLower(before) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(r)
		before = r
	}
	return normalize(spaced.String())
}

func foldText(source string) string {
	plain := strings.Map(func(r rune) rune {
		switch {
		case r == 'ł' || r == 'Ł':
			return 'l'
		case unicode.In(r, unicode.Mn, unicode.Cf) || r == '\'' || r == '’':
			return -1
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			return unicode.ToLower(r)
		}
		return ' '
	}, norm.NFKD.String(source))
	return strings.Join(strings.Fields(strings.ReplaceAll(plain, "ß", "ss")), " ")
}

func (t text) words() []string {
	all := strings.Fields(string(t))
	return all[1 : len(all)-1]
}

// phraseList is a list to look for in a text.
type phraseList func() []string

// newPhraseList takes phrases between commas or line ends. A phrase matches whole words, but for an end
// that has a star, and in scripts that use no spaces. ^ and $ tie it to the text's start and end.
func newPhraseList(source string) phraseList {
	return sync.OnceValue(func() (all []string) {
		for phrase := range strings.FieldsFuncSeq(source, func(r rune) bool { return r == ',' || r == '\n' }) {
			if phrase = strings.TrimSpace(phrase); phrase != "" {
				all = append(all, compilePhrase(phrase))
			}
		}
		return all
	})
}

func compilePhrase(phrase string) string {
	edge := " "
	if strings.ContainsFunc(phrase, func(r rune) bool {
		return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul)
	}) {
		edge = ""
	}
	ends := map[byte]string{'^': " ^ ", '$': " $ ", '*': ""}
	end := func(mark byte) string {
		if marked, found := ends[mark]; found {
			return marked
		}
		return edge
	}
	return end(phrase[0]) + foldText(phrase) + end(phrase[len(phrase)-1])
}

func (p phraseList) matches(texts ...text) bool {
	return slices.ContainsFunc(texts, func(t text) bool {
		return slices.ContainsFunc(p(), func(needle string) bool { return strings.Contains(string(t), needle) })
	})
}

// removeFrom returns a text less the phrases.
func (p phraseList) removeFrom(t text) text {
	for _, needle := range p() {
		gap := " "
		if strings.HasPrefix(needle, " ^ ") {
			gap = " ^ "
		}
		if strings.HasSuffix(needle, " $ ") {
			gap += "$ "
		}
		t = text(strings.ReplaceAll(string(t), needle, gap))
	}
	return t
}

// follows reports whether a phrase of p starts within so many words after one of first.
func (p phraseList) follows(first phraseList, within int, t text) bool {
	words := t.words()
	for i, word := range words {
		if first.matches(normalize(word)) && p.matches(normalize(words[i+1:min(len(words), i+1+within)]...)) {
			return true
		}
	}
	return false
}

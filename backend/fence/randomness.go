package fence

import "strings"

// commonFollowers lists, for each letter from a to z, the letters that follow it in 99% of the letter
// pairs of technical English. About half of the pairs in a random string are not listed.
var commonFollowers = [26]string{
	"bcdfgiklmnprstuvwxy", "abcdeijlorstuy", "aceghiklopqrstuvy", "acdegijlmnorstuvy", "abcdefghijklmnopqrstuvwxy", "aefilorstuy",
	"aceghilmnorsu", "aeimorstuy", "abcdefgklmnoprstvxz", "eosu", "aegikns", "abcdefgiklnopstuvy", "abceiklmopstu", "abcdefghiklmnoprstuvwy",
	"abcdefgiklmnoprstuvwx", "acehikloprstuy", "u", "abcdefgiklmnoprstuvwy", "acefhiklmnopqstuwy", "acdefghilmoprstuwyz", "abcdefgilmnoprstz",
	"aeio", "aehilnors", "aceipt", "ceilmnopst", "aeio",
}

// commonPairBits is commonFollowers with one bit for each letter, indexed by the low five bits that both cases share.
var commonPairBits = func() (bits [32]uint32) {
	for i, followers := range commonFollowers {
		for _, follower := range followers {
			bits[i+1] |= 1 << (follower & 31)
		}
	}
	return bits
}()

func isCommonPair(first, second byte) bool { return commonPairBits[first&31]>>(second&31)&1 != 0 }

// pairCounts classifies the pairs of adjacent letters and digits in a value.
type pairCounts struct {
	total int
	// unusual pairs are rare in words: a letter beside a digit, an uncommon pair of letters, a capital that starts no word.
	unusual int
	// sequential pairs repeat or count up, as in "aaaa" and "1234".
	sequential int
	digits     int
	// capitalizedLength is the number of letters in capitalised words of four letters or more.
	capitalizedLength int
}

func countPairs(value string) (counts pairCounts) {
	for i := 1; i < len(value); i++ {
		first, second := value[i-1], value[i]
		if !alphanumericChars[first] || !alphanumericChars[second] {
			continue
		}
		counts.total++
		if isUpper(first) && isLower(second) {
			if length := measureWord(value[i-1:]); length >= 4 {
				counts.capitalizedLength += length
			}
		}
		switch {
		case second == first || second == first+1:
			counts.sequential++
		case isDigit(first) && isDigit(second):
			counts.digits++
		case isDigit(first) || isDigit(second):
			counts.unusual++
		case isLower(first) && isUpper(second):
			if measureWord(value[i:]) < 3 {
				counts.unusual++
			}
		case !isCommonPair(first, second):
			counts.unusual++
		}
	}
	return counts
}

// measureWord returns how many letters of the capitalised word at the start of text form common pairs.
func measureWord(text string) int {
	length := 1
	for length < len(text) && isLower(text[length]) && isCommonPair(text[length-1], text[length]) {
		length++
	}
	return length
}

// The least percentage of unusual pairs in a value that counts as generated. Words have about 5, random hex 50 and random base62 65.
const (
	lenientPercent = 25
	strictPercent  = 38
)

func (c pairCounts) isSequential() bool { return c.sequential*100 >= c.total*45 }

// isIdentifier recognises words between acronyms, as in PBKDF2WithHmacSHA256.
func (c pairCounts) isIdentifier() bool { return c.unusual <= 7 && c.capitalizedLength >= 8 }

func (c pairCounts) isRandom(percent int) bool {
	return c.unusual >= 4 && c.unusual*100 >= c.total*percent && !c.isSequential() && !c.isIdentifier()
}

// isGenerated reports whether value, or a long part of it such as the end of "prod_8f3kd92ks0qx", looks like a generator's output.
func isGenerated(value string, percent int) bool {
	counts := countPairs(value)
	if counts.isRandom(percent) {
		return true
	}
	if counts.unusual >= 3 && counts.total >= 15 && hexChars.containsAll(strings.ReplaceAll(value, "-", "")) {
		return !counts.isSequential()
	}
	for start := 0; start < len(value) && counts.unusual >= 4; start++ {
		end := alphanumericChars.runEnd(value, start)
		if end-start >= 10 && countPairs(value[start:end]).isRandom(percent+15) {
			return true
		}
		start = end
	}
	return false
}

// LooksGenerated reports whether value looks like a random generator's output.
func LooksGenerated(value string) bool { return isGenerated(value, strictPercent) }

// isWords reports whether value reads as words, as an identifier or a path does.
func isWords(value string) bool {
	counts := countPairs(value)
	return (counts.unusual*5 < counts.total || counts.isIdentifier()) && !counts.isSequential() && counts.digits*4 < counts.total
}

// isOrdinary reports whether value is a word or a small number, which other text is likely to contain too.
func isOrdinary(value string) bool {
	const maxShortLength, maxWordLength, maxRoundNumberLength = 6, 14, 10
	counts := countPairs(value)
	switch {
	case strings.Trim(value, "0123456789") == "":
		return len(value) <= maxShortLength || len(value) <= maxRoundNumberLength && strings.HasSuffix(value, "000")
	case len(value) > maxWordLength || !nameChars.containsAll(value) || strings.Trim(value, value[:1]) == "":
		return false
	case len(value) <= maxShortLength:
		return counts.unusual <= 1
	}
	word, _ := nextWord(value)
	return word == value && counts.unusual <= 1 && !counts.isSequential()
}

// stockWords mark a value as one that stands in for a secret.
var stockWords = newWordSet(`password passwd passw pass pwd secret token key test testing dev local demo dummy fake mock stub sample example placeholder
	change changeme changethis replace your my no not none invalid wrong bad foo bar baz abc xyz redacted`)

// IsPlainName reports whether value is a name such as "my_shop" or "not-needed": two words, or more if one of them marks a stand-in.
func IsPlainName(value string) bool {
	parts := strings.FieldsFunc(value, func(c rune) bool { return c == '-' || c == '_' || c == '.' })
	for _, part := range parts {
		if !isOrdinary(part) {
			return false
		}
	}
	return len(parts) <= 2 || stockWords.containsWordOf(value)
}

// countCharKinds counts which of small letters, capitals, digits and symbols value has.
func countCharKinds(value string) (count int) {
	for _, kind := range []string{alphanumerics[:26], alphanumerics[26:52], alphanumerics[52:], "!@#$%^&*+=?~"} {
		if strings.ContainsAny(value, kind) {
			count++
		}
	}
	return count
}

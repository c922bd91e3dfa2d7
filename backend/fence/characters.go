package fence

import "strings"

// charClass is a set of bytes.
type charClass [256]bool

const alphanumerics = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"

var (
	alphanumericChars = newCharClass(alphanumerics)
	hexChars          = newCharClass("0123456789abcdefABCDEF")
	nameChars         = newCharClass(alphanumerics + "_.-")
	urlSafeChars      = newCharClass(alphanumerics + "_-")
	base64Chars       = newCharClass(alphanumerics + "+/")
	// encodedChars holds both base64 alphabets.
	encodedChars = newCharClass(alphanumerics + "+/_-")
	tokenChars   = newCharClass(alphanumerics + "+/_-=.~")
	// unquotedChars leaves out the characters that end a value in a shell, a URL's query or source code.
	unquotedChars = newCharClass(alphanumerics + "+/_-=.~!@#$%^*?:")
	// quotedChars is printable ASCII without white space, quotes and the backslash.
	quotedChars = newCharClass(alphanumerics + "+/_-=.~!@#$%^*?:&;,|<>()[]{}")
)

func newCharClass(members string) *charClass {
	var class charClass
	for i := range len(members) {
		class[members[i]] = true
	}
	return &class
}

// runEnd returns the offset of the first byte at or after start that is not in the class.
func (c *charClass) runEnd(text string, start int) int {
	for start < len(text) && c[text[start]] {
		start++
	}
	return start
}

// runStart returns the offset at which the run of class members that ends at end begins.
func (c *charClass) runStart(text string, end int) int {
	for end > 0 && c[text[end-1]] {
		end--
	}
	return end
}

func (c *charClass) containsAll(text string) bool { return c.runEnd(text, 0) == len(text) }

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLower(c byte) bool  { return 'a' <= c && c <= 'z' }
func isUpper(c byte) bool  { return 'A' <= c && c <= 'Z' }
func isLetter(c byte) bool { return isLower(c | 0x20) }
func isQuote(c byte) bool  { return c == '"' || c == '\'' || c == '`' }

// byteAt returns 0 for an offset outside text.
func byteAt(text string, offset int) byte {
	if offset < 0 || offset >= len(text) {
		return 0
	}
	return text[offset]
}

// isLineEnd reports whether a line, or text itself, ends at offset.
func isLineEnd(text string, offset int) bool {
	return offset >= len(text) || text[offset] == '\n' || text[offset] == '\r'
}

// startsWord reports whether a word can start at offset. The last character of an escape such as \n or %3D is no part of a word.
func startsWord(text string, offset int) bool {
	return !alphanumericChars[byteAt(text, offset-1)] || byteAt(text, offset-2) == '\\' || byteAt(text, offset-3) == '%'
}

// wordSet is a set of words, grouped by the low five bits of their first letter.
type wordSet [32][]string

func newWordSet(words string) *wordSet {
	var set wordSet
	for word := range strings.FieldsSeq(words) {
		set[word[0]&31] = append(set[word[0]&31], word)
	}
	return &set
}

// contains ignores case.
func (s *wordSet) contains(word string) bool {
	for _, member := range s[byteAt(word, 0)&31] {
		if len(member) == len(word) && strings.EqualFold(member, word) {
			return true
		}
	}
	return false
}

// nextWord returns the first word of an identifier, and the rest. A word is a run of letters, which a change of case ends.
func nextWord(identifier string) (word, rest string) {
	start := 0
	for start < len(identifier) && !isLetter(identifier[start]) {
		start++
	}
	end := min(start+1, len(identifier))
	for ; end < len(identifier) && isLetter(identifier[end]); end++ {
		endsAcronym := isLower(byteAt(identifier, end+1))
		if isUpper(identifier[end]) && (isLower(identifier[end-1]) || endsAcronym) {
			break
		}
	}
	return identifier[start:end], identifier[end:]
}

// containsWordOf reports whether one of the words of identifier is in the set.
func (s *wordSet) containsWordOf(identifier string) bool {
	for word, rest := nextWord(identifier); word != ""; word, rest = nextWord(rest) {
		if s.contains(word) {
			return true
		}
	}
	return false
}

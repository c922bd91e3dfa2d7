package fence

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"math"
	"net/url"
	"slices"
	"strings"
)

// form is a family of spellings that are compared in the same way.
type form int

const (
	plainForm  form = iota
	hexForm         // either case; may be wrapped into lines
	base64Form      // either alphabet; may be wrapped into lines
	formCount
)

func (f form) fold(c byte) byte {
	switch {
	case f == hexForm && 'A' <= c && c <= 'F':
		return c + 'a' - 'A'
	case f == base64Form && c == '-':
		return '+'
	case f == base64Form && c == '_':
		return '/'
	}
	return c
}

type pattern struct{ text, mask string }

const (
	filterBits = 18
	// filterDepth is no longer than any pattern.
	filterDepth = MinSecretLength
)

// index holds each form's patterns in sorted order, which serves as a trie
// that costs nothing to build, and a filter of their first bytes, which rules
// out nearly every position of a text with one look.
type index struct {
	patterns [formCount][]pattern
	filter   [1 << filterBits / 8]byte
	// pairs has a bit for each two bytes that a spelling of a pattern can start with. It is coarser than filter, and cheaper.
	pairs [256][256 / 64]uint64
}

func (x *index) addValue(value, mask string) {
	x.add(plainForm, value, mask)
	// Matching undoes one layer of escapes, so these two catch a second layer.
	quoted, _ := json.Marshal(value) // a string always marshals
	for _, escaped := range []string{string(quoted[1 : len(quoted)-1]), url.QueryEscape(value)} {
		if escaped != value {
			x.add(plainForm, escaped, mask)
		}
	}
	x.add(hexForm, hex.EncodeToString([]byte(value)), mask)
	x.add(hexForm, fmt.Sprintf("% x", value), mask)
	for lead := range 3 {
		// Inside a longer text, the characters at both edges share bits with
		// the neighbours. The longer patterns are for a text that ends here.
		padded := base64.StdEncoding.EncodeToString(append(make([]byte, lead), value...))
		first, last := (lead*8+5)/6, (lead+len(value))*8/6
		x.add(base64Form, padded[first:last], mask)
		if last < len(padded) {
			x.add(base64Form, padded[first:last+1], mask)
			x.add(base64Form, padded[first:], mask)
		}
	}
}

// addLines covers a key that is shown in part, indented or with line numbers.
func (x *index) addLines(value, mask string) {
	for line := range strings.Lines(value) {
		line = strings.TrimSpace(line)
		isMarker := strings.HasPrefix(line, "-----BEGIN ") || strings.HasPrefix(line, "-----END ")
		if len(line) >= MinSecretLength && !isMarker && !isOrdinary(line) {
			x.addValue(line, mask)
		}
	}
}

func (x *index) add(f form, text, mask string) {
	x.patterns[f] = append(x.patterns[f], pattern{text, mask})
	x.addPair(f, text[0], text[1])
	var key uint32
	for i := range filterDepth {
		key = key<<8 | uint32(filterKeys[text[i]])
		slot := filterSlot(key)
		x.filter[slot/8] |= 1 << (slot % 8)
	}
}

// finish prepares the index for searches, once all patterns are added.
func (x *index) finish() {
	for i := range x.pairs['%'] { // an escape can start any pattern
		x.pairs['%'][i], x.pairs['\\'][i] = math.MaxUint64, math.MaxUint64
	}
	for _, patterns := range x.patterns {
		slices.SortStableFunc(patterns, func(a, b pattern) int { return strings.Compare(a.text, b.text) })
	}
}

// filterKeys folds together the bytes that any form treats alike. It gives
// zero for a byte that may stand for another, past which the filter cannot see.
var filterKeys = func() (keys [256]byte) {
	for c := range keys {
		keys[c] = base64Form.fold(hexForm.fold(byte(c)))
	}
	for _, c := range "%\\+\r\n" {
		keys[c] = 0
	}
	keys['-'] = 0 // base64 folds it into '+'
	return keys
}()

func filterSlot(key uint32) uint32 { return key * 0x9E3779B1 >> (32 - filterBits) }

// mayStart is false only if no pattern can start at the start of text.
func (x *index) mayStart(text string) bool {
	var key uint32
	for i := 0; i < filterDepth && i < len(text) && filterKeys[text[i]] != 0; i++ {
		key = key<<8 | uint32(filterKeys[text[i]])
	}
	slot := filterSlot(key)
	return key == 0 || x.filter[slot/8]&(1<<(slot%8)) != 0
}

// addPair notes each spelling of the first two bytes of a pattern.
func (x *index) addPair(f form, first, second byte) {
	for _, a := range listSpellings(f, first) {
		for _, b := range append(listSpellings(f, second), '%', '\\', '\r', '\n') {
			x.pairs[a][b/64] |= 1 << (b % 64)
		}
	}
}

// listSpellings returns the single bytes that stand for c in a form.
func listSpellings(f form, c byte) []byte {
	spellings := append(make([]byte, 0, 6), c)
	switch {
	case f == hexForm && isLower(c):
		return append(spellings, c-'a'+'A')
	case f == base64Form && c == '+':
		return append(spellings, '-')
	case f == base64Form && c == '/':
		return append(spellings, '_')
	case f == plainForm && c == ' ':
		return append(spellings, '+')
	}
	return spellings
}

// findCandidate returns the first offset from start at which a pattern may begin, or the length of text.
func (x *index) findCandidate(text string, start int) int {
	if len(x.patterns[plainForm]) == 0 {
		return len(text)
	}
	for ; start < len(text)-1; start++ {
		if start += x.findPair(text[start:]); x.mayStart(text[start:]) {
			return start
		}
	}
	return min(start, len(text))
}

// findPair returns the offset of the first pair in text that is in x.pairs, or that of its last byte.
func (x *index) findPair(text string) int {
	pairs, a := &x.pairs, text[0]
	for i := 1; i < len(text); i++ {
		b := text[i]
		if pairs[a][b/64]>>(b%64)&1 != 0 {
			return i - 1
		}
		a = b
	}
	return len(text) - 1
}

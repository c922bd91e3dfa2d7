package fence

import (
	"slices"
	"strings"
)

const (
	// contextLength is how much of the text already returned is kept for the rules that look back.
	contextLength = 3 * maxValueDistance
	// maxHeldLength bounds the text that waits for white space or for the end of a base64 block.
	maxHeldLength = 16 << 10
)

// Stream masks a text that arrives in chunks. Its outputs, joined, equal Mask of the whole, except that the first letters of
// an unknown secret that has no prefix, such as one in base64, can pass for a word. It is not safe for concurrent use.
type Stream struct {
	masker *Masker
	known  knownScanner
	// text is the output of the first pass, of which returnedLength bytes have been returned.
	text           string
	returnedLength int
}

// Stream starts a stream.
func (m *Masker) Stream() *Stream {
	stream := &Stream{masker: m}
	if m != nil {
		stream.known.index = &m.index
	}
	return stream
}

// Write returns the text that is now safe to show. It holds back only an
// ending that could still grow into a secret.
func (s *Stream) Write(chunk string) string { return s.render(chunk, false) }

// Flush ends the text and returns what was held back. The stream can then be used again.
func (s *Stream) Flush() string {
	defer func() { s.text, s.returnedLength = "", 0 }()
	return s.render("", true)
}

func (s *Stream) render(chunk string, final bool) string {
	if s.masker == nil || chunk == "" && !final {
		return chunk
	}
	chunk = s.known.held + chunk
	spans, settled := s.known.scan(chunk, final)
	s.text += replaceSpans(chunk[:settled], spans)

	spans, d := s.masker.detect(s.text)
	start, end := s.returnedLength, len(s.text)
	if !final {
		end = max(start, s.findUnsettled(d), end-maxHeldLength)
	}
	var visible []span
	for _, found := range spans {
		if found.end > end && len(s.text)-start < maxHeldLength { // it may still grow
			end = min(end, max(start, found.start))
		} else if found.end > start && found.start < end {
			end = max(end, found.end)
			visible = append(visible, span{max(0, found.start-start), found.end - start, found.mask})
		}
	}
	output := replaceSpans(s.text[start:end], visible)

	// The BEGIN line of a key is needed for as long as the key goes on.
	if isInKey := d.privateKeyEnd > 0 && end-d.privateKeyEnd < contextLength; !isInKey || end > maxHeldLength {
		dropped := max(0, end-contextLength)
		s.text, end = s.text[dropped:], end-dropped
	}
	s.returnedLength = end
	return output
}

// findUnsettled returns the offset from which more text could change what is masked.
func (s *Stream) findUnsettled(d *detector) int {
	start := len(s.text)
	for start > 0 && s.text[start-1] > ' ' && s.text[start-1] <= '~' {
		start--
	}
	word := s.text[start:]
	isAfterName := d.secretNameEnd > 0 && start-d.secretNameEnd < 2*maxValueDistance
	isAfterUserOption := strings.Contains(s.text[max(0, start-len("--user ")):start], "-u")
	mayBeValue := isAfterName || isAfterUserOption || d.privateKeyEnd > 0
	if isWholeMask(word) || !mayBeValue && !s.mayStartSecret(word) {
		start = len(s.text)
	}
	return min(start, findTrailingBlock(s.text))
}

func isWholeMask(word string) bool {
	return strings.HasPrefix(word, maskOpen) && strings.Index(word, maskClose) == len(word)-1
}

// mayStartSecret is false for a word of prose that no token's prefix and no known word starts with.
func (s *Stream) mayStartSecret(word string) bool {
	letters := strings.TrimRight(word, ".,!?")
	if len(letters) > minTaggedLength || strings.Trim(letters[min(1, len(letters)):], alphanumerics[26:52]) != "" || letters != "" && !isLetter(letters[0]) {
		return true
	}
	overlaps := func(prefix string) bool { return strings.HasPrefix(prefix, word) || strings.HasPrefix(word, prefix) }
	return slices.ContainsFunc(s.masker.assignedOnly, func(secret Secret) bool { return overlaps(secret.Value) }) ||
		slices.ContainsFunc(tokenFormats, func(format tokenFormat) bool { return slices.ContainsFunc(strings.Fields(format.prefixes), overlaps) })
}

// findTrailingBlock returns the start of the base64 lines that text ends in, or its length. The block may go on, and one shorter line may end it.
func findTrailingBlock(text string) int {
	start := len(text)
	lineEnd := strings.LastIndexByte(text, '\n')
	for shortLinesLeft := 1; lineEnd >= 0; shortLinesLeft-- {
		line := strings.TrimRight(text[:lineEnd], "=\r")
		runStart := encodedChars.runStart(line, len(line))
		if len(line)-runStart >= minKeyLineLength {
			start = runStart
		} else if shortLinesLeft <= 0 {
			break
		}
		lineEnd = strings.LastIndexByte(line[:runStart], '\n')
	}
	return start
}

// knownScanner finds known values in a text that may arrive in chunks.
type knownScanner struct {
	index   *index
	held    string // may be the start of a secret
	covered int    // how much of held the latest mask already stands for
	latest  string
}

// scan finds the spans that start in text[:settled], in order and without
// overlap, and holds back the rest.
func (s *knownScanner) scan(text string, final bool) (spans []span, settled int) {
	if s.covered > 0 {
		spans = append(spans, span{end: s.covered})
	}
	for ; ; settled++ {
		if settled = s.index.findCandidate(text, settled); settled == len(text) {
			break
		}
		found := s.index.longest(text[settled:])
		if found.mayGrow && !final {
			break
		}
		end := settled + found.length
		switch {
		case found.length == 0 || end <= s.covered:
			continue
		case settled < s.covered && found.mask == s.latest:
			spans[len(spans)-1].end = end
		default:
			spans = append(spans, span{max(settled, s.covered), end, found.mask})
		}
		s.covered, s.latest = end, found.mask
	}
	s.held, s.covered = strings.Clone(text[settled:]), max(0, s.covered-settled)
	return spans, settled
}

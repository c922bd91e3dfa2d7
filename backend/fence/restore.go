package fence

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"duscode/backend/lazyregexp"
)

var (
	// ErrForeignMask marks a mask whose secret is not in the file being edited.
	ErrForeignMask = errors.New("stands for a secret that is not in this file, and cannot be written; read the value from the environment, or ask the user to add it")
	// ErrUnknownMask marks a mask of no secret that is known now.
	ErrUnknownMask = errors.New("stands for no secret that is known now, so writing it could replace a real value; read the file again")
	// ErrAmbiguousMask marks a mask that stands for several different texts in the file.
	ErrAmbiguousMask = errors.New("stands for several different texts in this file; leave its lines as they are, and edit around them")
)

// exampleMask is how masks are explained, to the model too.
const exampleMask = maskOpen + "NAME" + maskClose

var anyMask = lazyregexp.New(`\[secret:[\w./@+:-]+\]`)

// HoldsMask reports whether text has a mask that this Masker can produce.
func (m *Masker) HoldsMask(text string) bool {
	return m != nil && strings.Contains(text, maskOpen) && slices.ContainsFunc(anyMask().FindAllString(text, -1), m.isOwnMask)
}

func (m *Masker) isOwnMask(mask string) bool { return m.masks[mask] || isDetectedMask(mask) }

// ContainsMaskSyntax reports whether text has the start of a mask, whatever its name.
func ContainsMaskSyntax(text string) bool { return strings.Contains(text, maskOpen) }

// HidesShellSyntax reports whether masking a command would hide characters that a shell may act on, in a value that is not a known secret.
func (m *Masker) HidesShellSyntax(command string) bool {
	if m == nil {
		return false
	}
	command = m.MaskKnown(command)
	spans, _ := m.detect(command)
	return slices.ContainsFunc(spans, func(found span) bool { return strings.ContainsAny(command[found.start:found.end], ";|&<>(") })
}

// maxContext is how many bytes on each side of a mask are compared to tell which text it stands for.
const maxContext = 8192

// place is a mask within a masked text, and what it hides.
type place struct{ before, hidden, after string }

// Restore undoes masking in text that a model wrote after seeing Mask(original).
// Each mask becomes the very bytes that it hid in original, so an encoded secret
// stays encoded, and a mask that original holds literally stays. Any other mask
// is an error, unless its name is unknown and there is no original to lose.
func (m *Masker) Restore(text, original string) (string, error) {
	if !strings.Contains(text, maskOpen) {
		return text, nil
	}
	// The model may have seen it while the vault was open, or before the secret was renamed.
	for _, mask := range anyMask().FindAllString(text, -1) {
		if original != "" && mask != exampleMask && !m.HoldsMask(mask) && !strings.Contains(original, mask) {
			return "", fmt.Errorf("%s %w", mask, ErrUnknownMask)
		}
	}
	if m == nil {
		return text, nil
	}
	places := m.placesIn(original)
	var spans []span
	for _, bounds := range anyMask().FindAllStringIndex(text, -1) {
		start, end := bounds[0], bounds[1]
		mask := text[start:end]
		if !m.isOwnMask(mask) {
			continue
		}
		hidden, err := hiddenText(places[mask], text[:start], text[end:])
		if err != nil {
			return "", fmt.Errorf("%s %w", mask, err)
		}
		spans = append(spans, span{start, end, hidden})
	}
	return replaceSpans(text, spans), nil
}

func (m *Masker) placesIn(original string) map[string][]place {
	spans := m.findAll(original)
	masked := replaceSpans(original, spans)
	places := map[string][]place{}
	shift := 0
	for _, span := range spans {
		at := span.start + shift
		places[span.mask] = append(places[span.mask], place{masked[:at], original[span.start:span.end], masked[at+len(span.mask):]})
		shift += len(span.mask) - (span.end - span.start)
	}
	return places
}

// findAll returns the spans of both passes and of literal masks, as offsets in text.
func (m *Masker) findAll(text string) []span {
	known := m.findKnown(text)
	intermediate := replaceSpans(text, known)
	detected, _ := m.detect(intermediate)
	for _, bounds := range anyMask().FindAllStringIndex(intermediate, -1) {
		if mask := intermediate[bounds[0]:bounds[1]]; !m.masks[mask] {
			detected = append(detected, span{bounds[0], bounds[1], mask})
		}
	}
	slices.SortFunc(detected, func(a, b span) int { return a.start - b.start })
	var spans []span
	shift := 0
	for _, found := range detected {
		for ; len(known) > 0 && known[0].start+shift < found.start; known = known[1:] {
			spans = append(spans, known[0])
			shift += len(known[0].mask) - (known[0].end - known[0].start)
		}
		if start := found.start - shift; len(spans) == 0 || start >= spans[len(spans)-1].end {
			spans = append(spans, span{start, found.end - shift, found.mask})
		}
	}
	return append(spans, known...)
}

// hiddenText says what a mask between before and after stands for. Where it
// hid different texts (the lines of a key, or two encodings), its line must
// start as it did, and the place with the most alike surroundings must be clear.
func hiddenText(places []place, before, after string) (string, error) {
	if len(places) == 0 {
		return "", ErrForeignMask
	}
	if !slices.ContainsFunc(places, func(p place) bool { return p.hidden != places[0].hidden }) {
		return places[0].hidden, nil
	}
	lineStart := before[max(0, strings.LastIndexByte(before, '\n')):]
	best, hidden, tied := -1, "", true
	for _, p := range places {
		if !strings.HasSuffix("\n"+tail(p.before, len(lineStart)), lineStart) {
			continue
		}
		switch score := sharedSuffix(p.before, before) + sharedPrefix(p.after, after); {
		case score > best:
			best, hidden, tied = score, p.hidden, false
		case score == best && p.hidden != hidden:
			tied = true
		}
	}
	if tied {
		return "", ErrAmbiguousMask
	}
	return hidden, nil
}

func tail(text string, length int) string { return text[max(0, len(text)-length):] }

func sharedPrefix(a, b string) (n int) {
	for n < min(len(a), len(b), maxContext) && a[n] == b[n] {
		n++
	}
	return n
}

func sharedSuffix(a, b string) (n int) {
	for n < min(len(a), len(b), maxContext) && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	return n
}

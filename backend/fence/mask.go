// Package fence prepares text for a model, a log or a card: it masks secrets,
// cuts to size, and marks what other people wrote as untrusted. The order is
// mask, cut, wrap, since half of a secret can no longer be recognised.
package fence

import (
	"cmp"
	"slices"
	"strings"
)

// MinSecretLength is the shortest value that is masked, in bytes. Masking a
// shorter one would shred ordinary text, and so give the value away.
const MinSecretLength = 4

const maskOpen, maskClose = "[secret:", "]"

// Secret is a value to hide and the name to show in its place.
type Secret struct {
	Name, Value string
	// AssignedOnly hides the value only where it is assigned. That holds for an ordinary word or a small number in any case.
	AssignedOnly bool
}

// Masker hides a fixed set of known secrets, and any other that it recognises by format or context. It is
// immutable and safe for concurrent use. A nil Masker hides nothing.
type Masker struct {
	index        index
	assignedOnly []Secret
	masks        map[string]bool // of all known secrets
	onFiles      func(paths []string)
}

// NewMasker makes a Masker. Of two secrets with one value, the first gives the name.
func NewMasker(secrets []Secret) *Masker {
	m := &Masker{masks: map[string]bool{}}
	for _, secret := range secrets {
		mask := maskOpen + secret.Name + maskClose
		if !m.masks[mask] {
			// A mask stands for itself, so that masking twice changes nothing.
			m.index.add(plainForm, mask, mask)
			m.masks[mask] = true
		}
		switch secret.Value = strings.TrimSpace(secret.Value); {
		case len(secret.Value) < MinSecretLength:
		case strings.Contains(secret.Value, "\n"):
			m.index.addValue(secret.Value, mask)
			m.index.addLines(secret.Value, mask)
		case secret.AssignedOnly || isOrdinary(secret.Value):
			m.assignedOnly = append(m.assignedOnly, secret)
		default:
			m.index.addValue(secret.Value, mask)
		}
	}
	m.index.finish()
	return m
}

// NewReportingMasker makes a Masker whose ReportFiles calls onFiles.
func NewReportingMasker(secrets []Secret, onFiles func(paths []string)) *Masker {
	m := NewMasker(secrets)
	m.onFiles = onFiles
	return m
}

// ReportFiles tells the Masker's owner which files a text may have come from. The owner's next Masker then knows their
// secrets, and hides them even where the text shows too little of the file to recognise them.
func (m *Masker) ReportFiles(paths ...string) {
	if m != nil && m.onFiles != nil && len(paths) > 0 {
		m.onFiles(paths)
	}
}

// Mask replaces each secret in text, raw or encoded, with [secret:NAME].
func (m *Masker) Mask(text string) string {
	if m == nil {
		return text
	}
	text = m.MaskKnown(text)
	spans, _ := m.detect(text)
	return replaceSpans(text, spans)
}

// MaskKnown is the first of Mask's two passes. It replaces only the known values that are hidden wherever they occur.
func (m *Masker) MaskKnown(text string) string {
	return replaceSpans(text, m.findKnown(text))
}

func (m *Masker) findKnown(text string) []span {
	if m == nil {
		return nil
	}
	scanner := knownScanner{index: &m.index}
	spans, _ := scanner.scan(text, true)
	return spans
}

// detect is the second pass. It returns the spans to mask in the output of the first, in order and without overlap.
func (m *Masker) detect(text string) ([]span, *detector) {
	d := &detector{anchors: getAnchors(), text: text}
	d.scan()
	for i, found := range d.spans {
		d.spans[i].mask = maskOpen + nameDetected(found.mask, text[found.start:found.end]) + maskClose
	}
	assigned := findAssignedWords(text, m.assignedOnly)
	if len(assigned) == 0 {
		return d.spans, d
	}
	candidates := slices.Concat(assigned, d.spans)
	slices.SortStableFunc(candidates, func(a, b span) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	spans := candidates[:1]
	for _, next := range candidates[1:] {
		if next.start >= spans[len(spans)-1].end {
			spans = append(spans, next)
		}
	}
	return spans, d
}

// span is a stretch of text that one mask stands for. With no mask, it
// continues the last span of the previous chunk.
type span struct {
	start, end int
	mask       string
}

// replaceSpans allows for spans that run past the end of text.
func replaceSpans(text string, spans []span) string {
	if len(spans) == 0 {
		return text
	}
	var out strings.Builder
	out.Grow(len(text))
	done := 0
	for _, span := range spans {
		out.WriteString(text[done:min(span.start, len(text))])
		out.WriteString(span.mask)
		done = min(span.end, len(text))
	}
	out.WriteString(text[done:])
	return out.String()
}

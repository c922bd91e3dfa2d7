package textdiff

import (
	"crypto/sha256"
	"fmt"
	"strings"
)

const contextLines = 3

// Diff is the difference between two texts, in hunks that can be applied separately.
type Diff struct {
	oldLines []string
	hunks    [][]edit
}

// Hunk is one part of a Diff.
type Hunk struct {
	// ID depends on the lines removed and added, so it survives changes to other parts of the file.
	ID string `json:"id"`
	// Text is the hunk in unified format, as valid UTF-8.
	Text string `json:"text"`
}

// Compare returns the difference between two texts.
func Compare(oldText, newText []byte) Diff {
	diff := Diff{oldLines: splitLines(oldText)}
	previousEnd := 0
	for _, e := range computeEdits(diff.oldLines, splitLines(newText)) {
		if len(diff.hunks) == 0 || e.start-previousEnd > 2*contextLines {
			diff.hunks = append(diff.hunks, nil)
		}
		last := len(diff.hunks) - 1
		diff.hunks[last], previousEnd = append(diff.hunks[last], e), e.end
	}
	return diff
}

// Hunks returns the hunks in order.
func (d Diff) Hunks() []Hunk {
	hunks := make([]Hunk, len(d.hunks))
	occurrences := map[string]int{}
	lineOffset := 0
	for i, edits := range d.hunks {
		var body, changed strings.Builder
		start, end := max(edits[0].start-contextLines, 0), min(edits[len(edits)-1].end+contextLines, len(d.oldLines))
		index, growth := start, 0
		for _, e := range edits {
			change := formatLines("-", d.oldLines[e.start:e.end]) + formatLines("+", e.lines)
			body.WriteString(formatLines(" ", d.oldLines[index:e.start]) + change)
			changed.WriteString(change)
			index, growth = e.end, growth+len(e.lines)-(e.end-e.start)
		}
		body.WriteString(formatLines(" ", d.oldLines[index:end]))

		digest := fmt.Sprintf("%.6x", sha256.Sum256([]byte(changed.String())))
		occurrences[digest]++
		header := fmt.Sprintf("@@ -%s +%s @@\n", formatRange(start, end-start), formatRange(start+lineOffset, end-start+growth))
		hunks[i] = Hunk{ID: fmt.Sprint(digest, "-", occurrences[digest]), Text: strings.ToValidUTF8(header+body.String(), "\uFFFD")}
		lineOffset += growth
	}
	return hunks
}

// Apply returns the old text with the hunks applied for whose index isSelected is true.
func (d Diff) Apply(isSelected func(index int) bool) []byte {
	var edits []edit
	for i, hunk := range d.hunks {
		if isSelected(i) {
			edits = append(edits, hunk...)
		}
	}
	return joinLines(applyEdits(d.oldLines, edits))
}

func formatLines(prefix string, lines []string) string {
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(prefix + line)
		if !strings.HasSuffix(line, "\n") {
			text.WriteString("\n\\ No newline at end of file\n")
		}
	}
	return text.String()
}

// formatRange takes a zero-based start. An empty range is named by the line before it.
func formatRange(start, count int) string {
	if count > 0 {
		start++
	}
	return fmt.Sprint(start, ",", count)
}

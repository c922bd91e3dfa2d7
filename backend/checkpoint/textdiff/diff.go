// Package textdiff compares, merges and partly applies changes to text, line by line.
// Line endings are part of each line, so the bytes of unchanged lines are preserved.
// Its functions are pure and safe for concurrent use.
package textdiff

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// MaxBytes is the size of the largest content that counts as text.
const MaxBytes = 2 << 20

// IsText reports whether content can be compared line by line.
func IsText(content []byte) bool { return len(content) <= MaxBytes && bytes.IndexByte(content, 0) < 0 }

// edit replaces the old lines from start up to, but not including, end.
type edit struct {
	start, end int
	lines      []string
}

func (e edit) equals(other edit) bool {
	return e.start == other.start && e.end == other.end && slices.Equal(e.lines, other.lines)
}

// size is the number of lines removed and added.
func (e edit) size() int { return e.end - e.start + len(e.lines) }

func splitLines(content []byte) []string { return slices.Collect(strings.Lines(string(content))) }

// computeEdits returns, in order, the edits that turn oldLines into newLines.
func computeEdits(oldLines, newLines []string) []edit {
	// The library compares runes, so each distinct line becomes one.
	codes, next := map[string]rune{}, rune(0)
	encode := func(lines []string) []rune {
		encoded := make([]rune, len(lines))
		for i, line := range lines {
			if _, known := codes[line]; !known {
				for next++; utf16.IsSurrogate(next); {
					next++
				}
				codes[line] = next
			}
			encoded[i] = codes[line]
		}
		return encoded
	}

	var edits []edit
	oldIndex, newIndex := 0, 0
	for _, part := range diffmatchpatch.New().DiffMainRunes(encode(oldLines), encode(newLines), false) {
		count := len([]rune(part.Text))
		if part.Type == diffmatchpatch.DiffEqual {
			oldIndex, newIndex = oldIndex+count, newIndex+count
			continue
		}
		if len(edits) == 0 || edits[len(edits)-1].end != oldIndex {
			edits = append(edits, edit{start: oldIndex, end: oldIndex})
		}
		last := &edits[len(edits)-1]
		if part.Type == diffmatchpatch.DiffDelete {
			oldIndex += count
			last.end = oldIndex
		} else {
			last.lines = append(last.lines, newLines[newIndex:newIndex+count]...)
			newIndex += count
		}
	}
	return edits
}

// applyEdits takes edits that are in order and do not overlap.
func applyEdits(lines []string, edits []edit) []string {
	var result []string
	index := 0
	for _, e := range edits {
		result = append(append(result, lines[index:e.start]...), e.lines...)
		index = e.end
	}
	return append(result, lines[index:]...)
}

func joinLines(lines []string) []byte { return []byte(strings.Join(lines, "")) }

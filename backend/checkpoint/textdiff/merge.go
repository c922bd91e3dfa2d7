package textdiff

import (
	"cmp"
	"slices"
	"strings"
)

// Merge applies the change from base to target onto current, which is another descendant of base.
// Where both changed the same lines, hasConflict is true and target's lines replace current's.
func Merge(base, target, current []byte) (merged []byte, hasConflict bool) {
	baseLines := splitLines(base)
	edits := computeEdits(baseLines, splitLines(target))
	targetEdits := slices.Clip(edits)
	first := 0
	for _, currentEdit := range computeEdits(baseLines, splitLines(current)) {
		for first < len(targetEdits) && targetEdits[first].end < currentEdit.start {
			first++
		}
		isKept := true
		for _, targetEdit := range targetEdits[first:] {
			if targetEdit.start > currentEdit.end {
				break
			}
			if isSame := targetEdit.equals(currentEdit); isSame || conflicts(targetEdit, currentEdit) {
				isKept, hasConflict = false, hasConflict || !isSame
			}
		}
		if isKept {
			edits = append(edits, currentEdit)
		}
	}
	slices.SortFunc(edits, func(a, b edit) int { return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.end, b.end)) })
	return joinLines(applyEdits(baseLines, edits)), hasConflict
}

// conflicts reports whether two edits of one text cannot both be applied. Edits of adjacent lines can.
func conflicts(a, b edit) bool {
	overlap := a.start < b.end && b.start < a.end
	insertAtSameIndex := a.start == a.end && b.start == b.end && a.start == b.start
	return overlap || insertAtSameIndex || wouldJoinLines(a, b) || wouldJoinLines(b, a)
}

// wouldJoinLines reports whether first ends the text with no line break, and second adds lines after it.
func wouldJoinLines(first, second edit) bool {
	endsMidLine := len(first.lines) > 0 && !strings.HasSuffix(first.lines[len(first.lines)-1], "\n")
	return endsMidLine && second.start >= first.end && len(second.lines) > 0
}

// maxDistanceChecks bounds the comparisons that OmitShared makes for one text.
const maxDistanceChecks = 100

// OmitShared takes the differences between oldText and newText that reference has too, and applies them to oldText.
// What remains between the result and newText is what reference lacks.
func OmitShared(oldText, newText, reference []byte) []byte {
	newLines, referenceLines := splitLines(newText), splitLines(reference)
	toReference := computeEdits(newLines, referenceLines)
	var unshared []edit
	checkCount := 0
	for _, e := range computeEdits(newLines, splitLines(oldText)) {
		isUnshared := slices.ContainsFunc(toReference, func(other edit) bool { return conflicts(e, other) })
		// Among repeated lines, two comparisons can place one edit differently. The distance does not depend on that.
		if !isUnshared && len(toReference) > 0 && checkCount < maxDistanceChecks {
			checkCount++
			isUnshared = sumSizes(computeEdits(applyEdits(newLines, []edit{e}), referenceLines)) < sumSizes(toReference)
		}
		if isUnshared {
			unshared = append(unshared, e)
		}
	}
	return joinLines(applyEdits(newLines, unshared))
}

func sumSizes(edits []edit) (size int) {
	for _, e := range edits {
		size += e.size()
	}
	return size
}

package risk

import (
	"slices"
	"strings"

	"duscode/backend/lazyregexp"
)

// maxLabelWords tells a label from prose.
const maxLabelWords = 12

var (
	// paddingWords may stand between a verb and its object.
	paddingWords = strings.Fields(`a an the this that my your our new free secure`)
	// labelPrefixes may stand before a verb.
	labelPrefixes = newPhraseList(`^yes, ^please, ^i want to, ^permanently, ^force, ^bulk, ^quick, ^schedule`)

	clauseSeparator = lazyregexp.New(`(?i)[,&]| and `)
	emojiToWords    = strings.NewReplacer("🗑", " delete ", "➤", " send ", "📤", " send ", "✈", " send ", "💳", " pay ")
)

// splitCommands reduces a label to its verbs and their objects, so that the lists need not hold every
// wording: "Yes, save & close this account" gives "save" and "close account".
func splitCommands(label string) (commands []text) {
	if len(normalize(label).words()) > maxLabelWords {
		return nil
	}
	for _, clause := range clauseSeparator().Split(label, -1) {
		commands = append(commands, removePadding(labelPrefixes.removeFrom(normalize(clause))))
	}
	return commands
}

// removePadding keeps the first word, so that "Your order" does not become the command "order".
func removePadding(t text) text {
	var remaining []string
	for i, word := range t.words() {
		if i == 0 || !slices.Contains(paddingWords, word) {
			remaining = append(remaining, word)
		}
	}
	return normalize(remaining...)
}

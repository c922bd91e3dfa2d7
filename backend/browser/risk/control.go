package risk

import (
	"net/http"
	"slices"
	"strings"

	"duscode/backend/browser/tab"
)

// The predicates in this file describe the step and the control that it lands on.

// maxCommandWords tells a link that gives a command from a headline.
const maxCommandWords = 4

func activates(f *features) bool     { return f.activates }
func typesText(f *features) bool     { return f.typesText }
func submits(f *features) bool       { return f.Submits }
func selects(f *features) bool       { return f.Action == tab.Select }
func uploads(f *features) bool       { return f.Action == tab.Upload }
func typesSecret(f *features) bool   { return f.Secret != "" }
func answersDialog(f *features) bool { return f.Dialog != nil }
func isInDialog(f *features) bool    { return f.Dialog != nil || f.Target.Dialog != "" }
func isChecked(f *features) bool     { return f.field.Filled }
func isUnlabelled(f *features) bool {
	return f.Dialog == nil && foldText(f.Target.Label+f.Target.Words) == ""
}
func pressesEnter(f *features) bool { return f.activates && f.field.is(kindText) }
func postsForm(f *features) bool    { return f.Submits && f.Target.Form.Method == http.MethodPost }

// opensPopup marks a control that by its own account only shows more of the page.
func opensPopup(f *features) bool {
	return f.Target.OpensPopup && f.Action != tab.Select && (!f.Submits || f.field.Dropdown)
}

func toggles(f *features) bool {
	return slices.Contains([]string{"checkbox", "radio", "switch", "menuitemcheckbox"}, f.Target.Role)
}

// pressesButton holds for any control that is not a field, plain text or a link to another page.
func pressesButton(f *features) bool {
	isButton := f.Target.Field == nil || f.Target.Role == "button"
	return f.activates && isButton && f.Target.Role != "text" && !toggles(f) && !followsLink(f)
}

// followsLink reports whether the step does no more than go to another URL.
func followsLink(f *features) bool {
	return f.Target.Role == "link" && followsAnchor(f)
}

// followsAnchor is followsLink, and also covers a link that is presented as a button.
func followsAnchor(f *features) bool {
	if !f.Activates || f.Submits || f.Context.Scripted {
		return false
	}
	destination, fragment, _ := strings.Cut(f.Target.Link, "#")
	current, _, _ := strings.Cut(f.frameURL, "#")
	return isWebURL(destination) && (destination != current || fragment != "")
}

func searches(f *features) bool {
	if f.Target.Form == nil {
		return f.field.is(kindSearch)
	}
	return f.Submits && (f.form.isSearch() || looksUpRange(f))
}

// looksUpRange tells a timetable or a currency converter from a transfer, which has the same fields.
func looksUpRange(f *features) bool {
	if f.Target.Form.Method != http.MethodGet || !f.form.isRange() || sendWords.matches(f.labels...) {
		return false
	}
	return !f.form.has(kindAmount) || calculateWords.matches(f.labels...)
}

// commits reports whether the step puts through what its form, page or dialog is about.
func commits(f *features) bool {
	if !f.activates || followsLink(f) || searches(f) {
		return false
	}
	return f.Submits || pressesEnter(f) || commitWords.matches(f.labels...)
}

// takesOffer is commits, and also covers a control that takes up what its small print offers.
func takesOffer(f *features) bool { return commits(f) || !toggles(f) && presses(startWords)(f) }

// dismisses holds for a control such as Cancel.
func dismisses(f *features) bool { return !f.Submits && dismissWords.matches(f.labels...) }

// labelHas looks at the names of what the step triggers.
func labelHas(words phraseList) predicate {
	return func(f *features) bool { return words.matches(f.labels...) }
}

// labelHasPrice holds if the control's own label shows an amount of money.
func labelHasPrice(f *features) bool {
	if f.Submits && containsPrice(f.Target.Form.Submit) {
		return true
	}
	return f.activates && !f.field.is(kindText) && countPrices(f.Target.Label, f.Target.Words) > 0
}

// identifierHas looks at what the code calls an unlabelled control, and at its form's path.
func identifierHas(words phraseList) predicate {
	return func(f *features) bool { return !followsLink(f) && words.matches(f.identifiers) }
}

func nearbyTextHas(words phraseList) predicate {
	return func(f *features) bool { return words.matches(f.nearbyText) }
}

// presses holds if the step triggers a control, and not a link, whose label has one of words.
func presses(words phraseList) predicate {
	return func(f *features) bool {
		return !followsLink(f) && (words.matches(f.labels...) || words.matches(f.commands...))
	}
}

// confirms holds if the step says yes to a dialog that has one of words.
func confirms(words phraseList) predicate {
	return func(f *features) bool {
		if f.Dialog == nil && (f.Target.Dialog == "" || !commits(f)) {
			return false
		}
		// A question has its verb in the middle. After a determiner the same word is a noun.
		question := f.nearbyText.words()
		for i := range question {
			isNoun := i > 0 && determiners.matches(normalize(question[i-1]))
			if !isNoun && words.matches(normalize(question[i:min(len(question), i+maxCommandWords)]...)) {
				return true
			}
		}
		return false
	}
}

// followsCommandLink holds for a short link with one of words, if the user is signed in or its URL looks like an action.
func followsCommandLink(words phraseList) predicate {
	return func(f *features) bool {
		if !followsLink(f) || !hasShortLabel(f) || !words.matches(f.labels...) {
			return false
		}
		link := parseURL(f.Target.Link)
		isMenuItem := shopMenuLabels.matches(f.labels...) && !strings.ContainsAny(link.Path+link.RawQuery, "0123456789")
		if isMenuItem || documentationPaths.matches(normalizeIdentifier(link.Host, link.Path)) {
			return false
		}
		return maybeSignedIn(f) || link.RawQuery != "" || actionPaths.matches(normalizeIdentifier(link.Path))
	}
}

func hasShortLabel(f *features) bool {
	return len(normalize(f.Target.Label).words()) <= maxCommandWords
}

// invokes holds if a button, a dialog or a link gives one of words as its command.
func invokes(words phraseList) predicate {
	return anyOf(presses(words), confirms(words), followsCommandLink(words))
}

func typesInto(kinds fieldKind) predicate {
	return func(f *features) bool { return f.typesText && f.field.is(kinds) }
}

func typesCardNumber(f *features) bool { return f.typesText && isCardNumber(f.Text) }

// hasMaskedLabel holds if a typed password, which is masked wherever it shows, hides part of the label.
func hasMaskedLabel(f *features) bool {
	return f.activates && f.Target.Field == nil && strings.Contains(f.Target.Label, "••••")
}

func pressesDeleteKey(f *features) bool {
	return f.Action == tab.Press && (f.KeyName() == "Delete" || f.KeyName() == "Backspace") && !f.field.is(kindText)
}

func dropsOnTrash(f *features) bool {
	return f.Drop != nil && (trashWords.matches(f.labels...) || deleteIdentifiers.matches(normalizeIdentifier(f.Drop.Hint)))
}

func opensDeleteURL(f *features) bool { return f.Activates && isDeleteURL(f.Target.Link) }

// deletesContainer holds where an account, a repository or the like is the verb's own object.
func deletesContainer(f *features) bool {
	texts := slices.Clone(f.labels)
	if isInDialog(f) {
		texts = append(texts, f.nearbyText)
	}
	return slices.ContainsFunc(texts, func(t text) bool { return deleteContainerWords.matches(removePadding(t)) })
}

// pressesRunShortcut holds for Enter with a modifier key, which runs a cell or a query.
func pressesRunShortcut(f *features) bool {
	return f.Action == tab.Press && f.KeyName() == "Enter" && strings.Contains(f.Key, "+")
}

// entersTerminalLine holds if a terminal would receive a line ending, which Control+J and Control+M also are.
func entersTerminalLine(f *features) bool {
	isControlKey := f.Action == tab.Press && strings.Contains(f.Key, "+") && !strings.EqualFold(f.KeyName(), "c")
	return f.field.is(kindTerminal) && (f.activates || isControlKey || f.Action == tab.Type && strings.ContainsAny(f.Text, "\r\n"))
}

// insertsCodeLine holds for a plain Enter in a code editor, which only starts a new line.
func insertsCodeLine(f *features) bool { return f.field.is(kindCode) && !pressesRunShortcut(f) }

func invokesRunCommand(f *features) bool {
	return f.activates && runIdentifiers.matches(normalizeIdentifier(f.Target.Command))
}

package risk

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"duscode/backend/browser/tab"
	"duscode/backend/policy"
)

const (
	mask = "••••••••"
	// The page's agent lists at most maxFormFields fields of a form, and cuts a value that is longer than maxValueLength.
	maxFormFields  = 200
	maxValueLength = 20_000
)

// buildStepCard lists what the step would send, and says whether that is all of it.
func buildStepCard(f *features) (card []policy.Field, isComplete bool) {
	card = append(card, policy.Text("Step", f.Caption()))
	switch {
	case f.Secret != "":
		card = append(card, policy.Code("Secret", f.Secret))
	case typesInto(kindPassword)(f):
		card = append(card, policy.Code("Text", mask))
	case f.typesText && f.typedText() != "":
		card = append(card, policy.Code("Text", f.typedText()))
	case f.Action == tab.Upload:
		card = append(card, policy.Code("Files", strings.Join(f.FileNames(), "\n")))
	}
	if entersTerminalLine(f) && f.PendingInput != "" {
		card = append(card, policy.Code("Typed before", f.PendingInput))
	}
	if f.Dialog != nil {
		card = append(card, policy.Text("The page asks", f.Dialog.Message))
	} else if f.activates && deletes(f) {
		card = append(card, policy.Text("Beside it", cmp.Or(f.Target.Dialog, f.Context.Block)))
	}
	isComplete = true
	// Without a form, the fields of the page have nothing to do with a delete.
	if f.activates && !followsLink(f) && (f.Submits || !deletes(f)) {
		var values []policy.Field
		values, isComplete = listFieldValues(f)
		card = append(card, values...)
	}
	if destination := f.formURL(); destination != "" {
		card = append(card, policy.Code("Sent to", destination))
	} else if f.Activates && f.Target.Link != "" {
		card = append(card, policy.Code("Address", f.Target.Link))
	}
	if f.frameURL != f.Page {
		card = append(card, policy.Code("Frame", f.frameURL))
	}
	return append(card, policy.Code("Page", f.Page)), isComplete
}

// listFieldValues gives the fields as they will be once the step has been applied.
func listFieldValues(f *features) (card []policy.Field, isComplete bool) {
	sources := f.Context.Fields
	isComplete = true
	if f.Target.Form != nil {
		sources = f.Target.Form.Fields
		isComplete = len(sources) < maxFormFields
	}
	secretIndex := -1
	if f.Secret != "" && f.Target.Field != nil {
		secretIndex = slices.Index(sources, *f.Target.Field)
	}
	for index, source := range f.predictFields(sources) {
		if !source.Filled || source.Disabled {
			continue
		}
		label := cmp.Or(source.Label, source.Name, "Field")
		if isHidden := source.Type == "hidden" || source.Hidden && kindsOfType(source) != 0; isHidden {
			label += " (hidden)"
		} else if utf8.RuneCountInString(source.Value) > maxValueLength {
			isComplete = false
		}
		switch {
		case index == secretIndex || source.Type == "password" || secretNames.matches(normalizeIdentifier(source.Name)):
			card = append(card, policy.Text(label, mask))
		case source.Editor != "":
			card = append(card, policy.Code("Code", source.Value))
		default:
			card = append(card, policy.Text(label, source.Value))
		}
	}
	return card, isComplete
}

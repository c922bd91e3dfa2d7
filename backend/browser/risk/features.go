package risk

import (
	"cmp"
	"slices"
	"strings"

	"duscode/backend/browser/tab"
)

// maxTextLabelLength tells a control that is drawn as plain text from a paragraph.
const maxTextLabelLength = 40

// features is all that the rules look at.
type features struct {
	Step
	// frameURL is the URL of the target's own document.
	frameURL string
	// activates says that the step triggers something, and typesText that it enters text.
	activates, typesText bool
	// labels are the names of what the step triggers.
	labels []text
	// commands are the verbs and objects in those names. They can raise the risk, and never lower it.
	commands []text
	// identifiers is what the page's code calls an unlabelled control, with the path that its form is sent to.
	identifiers text
	// nearbyText is the text of the control's dialog, or else of its block.
	nearbyText text

	// field is the target's own, and has no kinds if the target is not a field.
	field field
	// form holds the visible fields of the target's form, or of the page if it has no form.
	form            fieldSet
	formIdentifiers text

	headings   []text
	pagePath   text
	priceCount int

	// request is nil while the step itself is classified.
	request *requestFeatures
}

func extractFeatures(step Step) *features {
	pageURL := parseURL(step.Page)
	f := &features{
		Step: step, frameURL: step.Page, nearbyText: normalize(step.Context.Block),
		headings:   []text{normalize(step.Context.Title), normalize(step.Context.Heading)},
		pagePath:   normalizeIdentifier(pageURL.Path, pageURL.Fragment),
		priceCount: countPrices(step.Context.Amounts...),
	}
	if step.Dialog != nil {
		f.Target, f.form = &tab.Target{}, classifyVisibleFields(step.Context.Fields)
		f.nearbyText = normalize(step.Dialog.Message)
		f.labels, f.activates, f.typesText = []text{f.nearbyText}, true, step.Dialog.Type == "prompt"
		f.priceCount += countPrices(step.Dialog.Message)
		return f
	}
	if isWebURL(step.Context.URL) {
		f.frameURL = step.Context.URL
	}
	if step.Target.Dialog != "" {
		f.nearbyText = normalize(step.Target.Dialog)
	}
	if step.Target.Field != nil {
		f.field = classifyField(*step.Target.Field)
	}
	f.typesText = step.Action == tab.Type || step.Action == tab.Press && step.KeyTypes()
	f.activates = f.isActivation()
	f.extractForm()
	f.extractLabels()
	return f
}

func (f *features) isActivation() bool {
	isText := f.field.is(kindText)
	switch f.Action {
	case tab.Select, tab.Drag:
		return true
	case tab.Click:
		return f.Activates && !isText
	case tab.Press:
		changesChoice := f.Target.Field != nil && !isText && strings.HasPrefix(f.KeyName(), "Arrow")
		return f.Activates || changesChoice
	default:
		return f.Activates
	}
}

func (f *features) extractForm() {
	form := f.Target.Form
	if form == nil {
		f.form = classifyVisibleFields(f.predictFields(f.Context.Fields))
		return
	}
	f.form = classifyVisibleFields(f.predictFields(form.Fields))
	f.formIdentifiers = normalizeIdentifier(parseURL(form.Action).Path, form.Identifiers, form.SubmitIdentifiers)
}

func (f *features) extractLabels() {
	isParagraph := f.Target.Role == "text" && len(f.Target.Label) >= maxTextLabelLength
	if f.activates && !f.field.is(kindText) && !isParagraph {
		f.addLabels(f.Target)
	}
	if f.Submits {
		form := f.Target.Form
		f.labels = append(f.labels, normalize(form.Submit))
		f.commands = append(f.commands, splitCommands(form.Submit)...)
		f.identifiers += normalizeIdentifier(parseURL(form.Action).Path)
		f.priceCount += countPrices(form.Submit)
	}
	if f.Action == tab.Select {
		f.labels = append(f.labels, normalize(f.Text))
	}
	if f.Drop != nil {
		f.addLabels(f.Drop)
	}
	isNoun := func(label text) bool {
		return topicLabels.matches(label) || f.Context.ColumnHead && columnLabels.matches(label)
	}
	f.labels, f.commands = slices.DeleteFunc(f.labels, isNoun), slices.DeleteFunc(f.commands, isNoun)
}

func (f *features) addLabels(target *tab.Target) {
	for _, label := range []string{target.Label, target.Words} {
		f.labels = append(f.labels, normalize(emojiToWords.Replace(label)))
		if !toggles(f) {
			f.commands = append(f.commands, splitCommands(label)...)
		}
	}
	if foldText(target.Label+target.Words) == "" {
		f.identifiers += normalizeIdentifier(target.Hint)
	}
}

// formURL is where the step would send its form, or "".
func (f *features) formURL() string {
	if !f.Submits || f.Target.Form.Method == "DIALOG" || parseURL(f.Target.Form.Action).Scheme == "javascript" {
		return ""
	}
	return cmp.Or(f.Target.Form.Action, f.frameURL)
}

// predictFields returns fields with the values that they will have once the step has been applied to its target.
func (f *features) predictFields(fields []tab.Field) []tab.Field {
	if f.Target.Field == nil {
		return fields
	}
	index := slices.Index(fields, *f.Target.Field)
	if index < 0 {
		return fields
	}
	fields = slices.Clone(fields)
	predicted := &fields[index]
	switch {
	case f.Action == tab.Type:
		predicted.Value = f.predictTypedValue()
	case f.Action == tab.Select:
		predicted.Value = f.Text
	case isToggle(f.field) && f.Activates && !f.Submits:
		predicted.Value = "checked"
		if predicted.Filled && predicted.Type == "checkbox" {
			predicted.Value = ""
		}
	default:
		return fields
	}
	predicted.Filled = predicted.Value != ""
	return fields
}

// predictTypedValue follows tab's typing: with an element or a position it replaces the content, and otherwise the selection.
func (f *features) predictTypedValue() string {
	var before, after string
	if f.Element == 0 && f.X == nil {
		before = f.field.Value
		if caret := f.Target.Caret; caret != nil {
			before, after = caret.Before, caret.After
		}
	}
	typed := []rune(f.typedText())
	if f.field.MaxLength > 0 && f.Secret == "" {
		room := max(0, f.field.MaxLength-len([]rune(before+after)))
		typed = typed[:min(len(typed), room)]
	}
	return before + string(typed) + after
}

// typedText is the step's text without the final newline that presses Enter.
func (f *features) typedText() string { return strings.TrimSuffix(f.Text, "\n") }

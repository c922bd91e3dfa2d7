package tab

import (
	"cmp"
	"fmt"
	"slices"
)

// Target is what a step's input would really land on. The page wrote all of it but Origin.
type Target struct {
	Role string
	// Label is its accessible name, Words what is drawn in it, and Hint what its code calls it.
	Label, Words, Hint string
	Tag                string
	// Command is the identifier of the application command that it runs, from data-command.
	Command string
	// OpensPopup says that it declares a menu, list, dialog or tab panel.
	OpensPopup bool
	// Caret is set for a field that has the keyboard focus.
	Caret *Caret
	// Link is the address of the link that it is, or is in.
	Link string
	// Field is set if it takes a value, and Form if it belongs to one.
	Field *Field
	Form  *Form
	// Submits says that it is a submit button of Form.
	Submits bool
	// Origin is that of its own frame.
	Origin string
	// Dialog is the text of the drawn dialog that it is in.
	Dialog string
}

// Caret holds a field's text on each side of the selection, which typing replaces.
type Caret struct{ Before, After string }

// Form is a form as its submit button would send it.
type Form struct {
	Action, Method string
	// Submit is the label of that button.
	Submit string
	// Identifiers are the form's id, name and class, and SubmitIdentifiers that button's id and name.
	Identifiers, SubmitIdentifiers string
	// Links holds the href of each link inside the form, one a line.
	Links  string
	Fields []Field
}

// Field is an input, list or editable area. A password's Type is "password" even while it is
// shown, and its Value is empty.
type Field struct {
	Name, Type, Autocomplete, Label, Value string
	Filled, Hidden, Disabled               bool
	// Masked says that its text is drawn as dots, Numeric that it asks for digits, and Dropdown that it is a combo box.
	Masked, Numeric, Dropdown bool
	// MaxLength is 0 if there is no limit.
	MaxLength int
	// Editor is "code" in a code editor, "terminal" in a terminal emulator, and otherwise empty.
	Editor string
}

func (t *Target) is(types ...string) bool {
	return t.Field != nil && slices.Contains(types, t.Field.Type)
}

// String is the role and the name, such as `button "Save"`.
func (t *Target) String() string {
	if name := cmp.Or(t.Label, t.Hint); name != "" {
		return fmt.Sprintf("%s %q", t.Role, shorten(name, 60))
	}
	return t.Role
}

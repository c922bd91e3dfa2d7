package policy

// Card asks the user about one call.
type Card struct {
	Title  string  `json:"title"`
	Tool   string  `json:"tool"`
	Reason string  `json:"reason"` // why Duscode is asking
	Fields []Field `json:"fields,omitempty"`
	Items  []Item  `json:"items,omitempty"`
	Offers []Offer `json:"offers,omitempty"` // besides allowing once and refusing
	// Form makes the card a question. Allowing it sends Answer.Values.
	Form *Form `json:"form,omitempty"`
}

// Field is one labelled value on a card, always shown whole.
type Field struct {
	Label string    `json:"label"`
	Value string    `json:"value"`
	Kind  FieldKind `json:"kind" ts_type:"'text' | 'code' | 'diff' | 'markdown'"`
}

// FieldKind says how a field is drawn.
type FieldKind string

// Text returns a field of prose.
func Text(label, value string) Field { return Field{label, value, "text"} }

// Code returns a field in a fixed-width font, for commands and addresses.
func Code(label, value string) Field { return Field{label, value, "code"} }

// Markdown returns a field of Dus's own prose. It is never for what will be sent or run, since it is not drawn verbatim.
func Markdown(label, value string) Field { return Field{label, value, "markdown"} }

// Diff returns a field that holds a unified diff.
func Diff(label, value string) Field { return Field{label, value, "diff"} }

// Scope is how long an approval lasts. The zero value is this once.
type Scope string

// The scopes that a card can offer.
const (
	ForSession Scope = "session"
	ForProject Scope = "project"
	ForTool    Scope = "always" // sets the tool to Allow
)

// Offer is a button that allows the call and ends the question.
type Offer struct {
	Scope Scope  `json:"scope" ts_type:"'session' | 'project' | 'always'"`
	Label string `json:"label"`
}

// Answer is the user's reply to a card. The zero value refuses.
type Answer struct {
	Allow bool  `json:"allow"`
	Scope Scope `json:"scope,omitempty" ts_type:"'' | 'session' | 'project' | 'always'"`
	// Values fill a card's form, by the names of its inputs.
	Values map[string]any `json:"values,omitempty" ts_type:"Record<string, unknown>"`
	// Skip lists the unticked items, counted from 0.
	Skip []int `json:"skip,omitempty"`
}

// Grant is a remembered approval.
type Grant struct {
	Effect Effect `json:"effect"`
	Target string `json:"target,omitempty"` // empty for effects that are granted as a whole
}

// Describe says in plain words what the grant allows.
func (g Grant) Describe() string {
	remembered := rules[g.Effect].remember
	if g.Effect == SiteRequest { // stored by an earlier release
		return "Allow pages to send, as harmless, " + g.Target
	}
	if remembered == nil {
		return string(g.Effect) + " " + g.Target
	}
	return remembered.describe(g.Target)
}

package policy

// Effect is one kind of thing that a call does. Each has a row in the rules.
type Effect string

// The effects of files, commands and apps.
const (
	Read          Effect = "read"
	Edit          Effect = "edit"           // of a project file
	EditProtected Effect = "edit-protected" // of a file that makes code run later
	Command       Effect = "command"        // in the sandbox
	Unsandboxed   Effect = "unsandboxed"
	Irreversible  Effect = "irreversible" // a write whose old content cannot be saved for undo
	Registry      Effect = "registry"     // a command reaches a package registry
	Host          Effect = "host"         // a command reaches any other public host
	PrivateHost   Effect = "private-host"
	ServerHost    Effect = "server-host" // an MCP server reaches a host that it does not list
	Change        Effect = "change"      // in an app, and it can be put back
	Outward       Effect = "outward"     // send, post, invite, share, delete, push
	NeverDone     Effect = "never-done"
	Address       Effect = "address" // a public web address, the act's target, is requested
)

// Risk is the rule's own wording of why the effect may need approval.
func (e Effect) Risk() string { return rules[e].reason }

// Act is an effect on one target, such as a path or a host.
type Act struct {
	Effect Effect
	Target string
	// Reason replaces the rule's general wording when the tool knows better.
	Reason string
	// BeyondTool marks more than the user expects of the tool, such as an event that invites. Allowing the tool does not cover it.
	BeyondTool bool
}

// Intent is what one call would do. Code works it out from the arguments; the
// model has no say in it. An intent with no acts is denied.
type Intent struct {
	// Summary is the call's one-line row in the chat, such as "Edit main.go".
	Summary string
	Acts    []Act
	// Title and Fields fill the card, should one be needed. They must show
	// exactly what will run.
	Title  string
	Fields []Field
	Items  []Item
}

// To returns the intent of a call that has one effect.
func To(effect Effect, target, summary string) Intent {
	return Intent{Summary: summary, Acts: []Act{{Effect: effect, Target: target}}}
}

// WithCard returns the intent with its card's content.
func (i Intent) WithCard(title string, fields ...Field) Intent {
	i.Title, i.Fields = title, fields
	return i
}

// Has reports whether any of the intent's acts has the effect.
func (i Intent) Has(effect Effect) bool {
	for _, act := range i.Acts {
		if act.Effect == effect {
			return true
		}
	}
	return false
}
